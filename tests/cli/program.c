#include "tests/cli/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 96 };

pid_t start_program(const char *const *words, const char *output_path, const char *error_path)
{
    const char *command[MOST_WORDS] = {getenv("POINTCELL_PROGRAM")};
    ck_assert_msg(command[0], "POINTCELL_PROGRAM must name the program");
    for (size_t i = 0; words[i]; i++) {
        ck_assert_uint_lt(i + 2, MOST_WORDS);
        command[i + 1] = words[i];
    }
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path, flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_path, flags, 0600);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_int_eq(error, 0);
    return child;
}

int wait_for_program(pid_t child)
{
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status), "the program died of signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}

const struct run *run_program(const char *output_path, const char *const *words)
{
    static struct run run;
    free(run.output);
    free(run.errors);
    json_decref(run.json);

    const char *own_output_path = save_text("standard-output", "");
    const char *error_path = scratch_path("standard-error");
    run.status = wait_for_program(
        start_program(words, output_path ? output_path : own_output_path, error_path));
    run.output = load_file(own_output_path, NULL);
    run.errors = load_file(error_path, NULL);
    run.json = json_loads(run.output, JSON_REJECT_DUPLICATES, NULL);
    return &run;
}

void assert_status(const struct run *run, int status)
{
    ck_assert_msg(run->status == status, "exit status %d, not %d:\n%.1500s%.1500s", run->status,
                  status, run->errors, run->output);
}

void assert_contains(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "\"%s\" is not in:\n%.3000s", words, text);
}

json_t *member(const struct run *run, const char *path)
{
    char steps[128];
    snprintf(steps, sizeof steps, "%s", path);
    json_t *value = run->json;
    for (const char *step = strtok(steps, "."); step; step = strtok(NULL, "."))
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_get(value, step);
    ck_assert_msg(value, "there is no %s in:\n%.1500s%.1500s", path, run->output, run->errors);
    return value;
}

double number_at(const struct run *run, const char *path)
{
    const json_t *value = member(run, path);
    ck_assert_msg(json_is_number(value), "%s is not a number", path);
    return json_number_value(value);
}

double entry_at(const struct run *run, const char *matrix, int row, int column)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%d.%d", matrix, row, column);
    return number_at(run, path);
}

const char *text_at(const struct run *run, const char *path)
{
    const json_t *value = member(run, path);
    ck_assert_msg(json_is_string(value), "%s is not a string", path);
    return json_string_value(value);
}

const char *device_to_test(int which)
{
    if (which == 0)
        return "cpu";
    if (RUN("devices", "--devices", "opencl")->status == 0)
        return "opencl";
    printf("skipped: %s, since there is no OpenCL device\n", tcase_name());
    return NULL;
}

void add_test_on_each_device(Suite *suite, const TTest *test)
{
    tcase_add_loop_test(add_case(suite, "on the CPU"), test, 0, 1);
    TCase *on_opencl = add_case(suite, "on OpenCL");
    tcase_set_tags(on_opencl, "opencl");
    tcase_add_loop_test(on_opencl, test, 1, 2);
}
