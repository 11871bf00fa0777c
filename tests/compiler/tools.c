#include "tests/compiler/tools.h"

#include "tests/common/harness.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

bool run_tool(const char *const *words)
{
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);
    if (error == ENOENT) {
        printf("skipped: compiling emitted text, since there is no %s\n", words[0]);
        fflush(stdout);
        return false;
    }
    ck_assert_int_eq(error, 0);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "%s failed; its messages are above", words[0]);
    return true;
}
