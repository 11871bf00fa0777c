#include "tests/runtime/process.h"

#include "tests/runtime/probes.h"

#include <fcntl.h>
#include <glob.h>
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

TCase *add_tagged_case(Suite *suite, const char *name, const char *tags)
{
    TCase *added = add_case(suite, name);
    tcase_set_tags(added, tags);
    return added;
}

pid_t start_child(void (*work)(void))
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        work();
        exit(EXIT_SUCCESS);
    }
    ck_assert_int_gt(child, 0);
    return child;
}

void assert_child_succeeds(pid_t child)
{
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "a child process ended with wait status %#x", status);
}

void start_hosts_starpu(int opencl_workers)
{
    setenv("STARPU_PERF_MODEL_DIR", scratch_path("models"), 1);
    setenv("STARPU_SILENT", "1", 1);
    setenv("STARPU_WORKERS_NOBIND", "1", 1);
    /* hwloc's plug-ins would look for X displays, and leak. */
    setenv("HWLOC_COMPONENTS", "-gl,-opencl,-pci", 1);
    if (opencl_workers > 0)
        setenv("STARPU_OPENCL_ON_CPUS", "1", 1);
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    conf.ncpus = 1;
    conf.ncuda = 0;
    conf.nopencl = opencl_workers;
    ck_assert_int_eq(starpu_init(&conf), 0);
}

bool starpu_is_running(void)
{
    return starpu_is_initialized();
}

double cpu_share_while_asleep(void)
{
    enum { SETTLE_MICROSECONDS = 200000, WATCH_MICROSECONDS = 500000 };
    sleep_microseconds(SETTLE_MICROSECONDS);
    const clock_t before = clock();
    sleep_microseconds(WATCH_MICROSECONDS);
    return (double)(clock() - before) / CLOCKS_PER_SEC / (WATCH_MICROSECONDS * 1e-6);
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

size_t each_match(const char *pattern, void (*visit)(const char *path))
{
    glob_t found = {0};
    glob(scratch_path(pattern), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count && visit; i++)
        visit(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

void backdate(const char *path)
{
    const struct timespec long_ago[2] = {{.tv_sec = 1}, {.tv_sec = 1}};
    ck_assert_int_eq(utimensat(AT_FDCWD, path, long_ago, 0), 0);
}

void assert_still_backdated(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    ck_assert_msg(status.st_mtime == 1, "%s was written anew", path);
}

void cut_short(const char *path)
{
    ck_assert_int_eq(truncate(path, 30), 0);
}
