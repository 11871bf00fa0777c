/* Running $POINTCELL_PROGRAM, and looking at what it printed. */
#ifndef TESTS_CLI_PROGRAM_H
#define TESTS_CLI_PROGRAM_H

#include "tests/formats/samples.h"

#include <jansson.h>

/* It lasts until the next run. */
struct run {
    int status;
    char *output;
    char *errors;
    json_t *json; /* NULL unless the output is one JSON value. */
};

/* `words` ends with NULL. Standard output goes to `output_path`, unread, unless that is NULL. */
const struct run *run_program(const char *output_path, const char *const *words);
#define RUN(...) run_program(NULL, (const char *const[]){__VA_ARGS__, NULL})

/* The same in two steps, for a test that acts in between. The second gives the exit status. */
pid_t start_program(const char *const *words, const char *output_path, const char *error_path);
int wait_for_program(pid_t child);

/* Numbers in place: `VALUES(1, 2.5)`. */
#define VALUES(...) ((const double[]){__VA_ARGS__})

void assert_status(const struct run *run, int status);
void assert_contains(const char *text, const char *words);

/* The value at a path such as "seconds.read" or "transform.0.3", which must exist. */
json_t *member(const struct run *run, const char *path);
double number_at(const struct run *run, const char *path);
double entry_at(const struct run *run, const char *matrix, int row, int column);
const char *text_at(const struct run *run, const char *path);

/* For a loop test: "cpu" for 0, and "opencl" for 1. If there is no OpenCL device, it says that the
 * test is skipped and returns NULL. */
const char *device_to_test(int which);

/* Adds a test that uses device_to_test(_i), to a case for the CPU and one for OpenCL. */
void add_test_on_each_device(Suite *suite, const TTest *test);

#endif
