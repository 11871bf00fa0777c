/* Looking at the test's own process, and making others. */
#ifndef TESTS_RUNTIME_PROCESS_H
#define TESTS_RUNTIME_PROCESS_H

#include "tests/common/harness.h"

#include <stdbool.h>
#include <sys/types.h>

TCase *add_tagged_case(Suite *suite, const char *name, const char *tags);

/* Runs `work` in a child process, which then leaves through exit(). */
pid_t start_child(void (*work)(void));
void assert_child_succeeds(pid_t child);

/* As a host program would, with one CPU worker. */
void start_hosts_starpu(int opencl_workers);

bool starpu_is_running(void);

/* The processor time that all threads use while this one sleeps, as a share of one core. */
double cpu_share_while_asleep(void);

void write_text(const char *path, const char *text);

/* Calls `visit`, unless it is NULL, on what matches a pattern in the scratch folder. */
size_t each_match(const char *pattern, void (*visit)(const char *path));

void cut_short(const char *path);
void backdate(const char *path);
void assert_still_backdated(const char *path);

#endif
