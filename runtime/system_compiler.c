/* No shell is involved, and the compiler has neither our input nor our outputs. */
#include "runtime/system_compiler.h"

#include "runtime/cache.h"
#include "support/error.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 24 };

struct workshop {
    char folder[CACHE_FOLDER_BYTES + sizeof "/XXXXXX"];
    char source[CACHE_PATH_BYTES];
    char library[CACHE_PATH_BYTES];
    char log[CACHE_PATH_BYTES];
};

static pcell_status open_workshop(const char *parent, struct workshop *workshop)
{
    snprintf(workshop->folder, sizeof workshop->folder, "%s/XXXXXX", parent);
    if (!mkdtemp(workshop->folder))
        return FAIL(PCELL_ERROR_SYSTEM, "cannot make a folder in %s: %m", parent);
    snprintf(workshop->source, sizeof workshop->source, "%s/source.c", workshop->folder);
    snprintf(workshop->library, sizeof workshop->library, "%s/library.so", workshop->folder);
    snprintf(workshop->log, sizeof workshop->log, "%s/log", workshop->folder);
    return PCELL_OK;
}

static void close_workshop(const struct workshop *workshop)
{
    unlink(workshop->source);
    unlink(workshop->library);
    unlink(workshop->log);
    rmdir(workshop->folder);
}

static pcell_status write_source(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    const bool is_written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !is_written)
        return FAIL(PCELL_ERROR_SYSTEM, "cannot write %s: %m", path);
    return PCELL_OK;
}

/* Gives a terminated text, or false if the file is missing or empty. */
static bool read_all(const char *path, struct bytes *content)
{
    *content = (struct bytes){0};
    struct stat status;
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    if (fstat(fileno(file), &status) == 0)
        content->at = memory_zeroed((size_t)status.st_size + 1, 1);
    if (content->at)
        content->count = fread(content->at, 1, (size_t)status.st_size, file);
    fclose(file);
    if (content->count > 0 && content->count == (size_t)status.st_size)
        return true;
    memory_free(content->at);
    return false;
}

static void list_arguments(const char *compiler, pcell_isa isa, const struct workshop *workshop,
                           const char *arguments[MOST_ARGUMENTS])
{
    static const char *const avx512[] = {"-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"};
    const char *const always[] = {
        compiler,
        "-std=c11",
        "-O2",
        "-ftree-vectorize",
        "-ffp-contract=off",
        "-fno-math-errno",
        "-shared",
        "-fPIC",
        "-w",
        workshop->source,
        "-o",
        workshop->library,
    };
    size_t count = sizeof always / sizeof always[0];
    memcpy(arguments, always, sizeof always);
    if (isa >= PCELL_ISA_AVX2)
        arguments[count++] = "-mavx2";
    for (size_t i = 0; isa == PCELL_ISA_AVX512 && i < sizeof avx512 / sizeof avx512[0]; i++)
        arguments[count++] = avx512[i];
    arguments[count] = NULL;
}

/* Returns 0, or an error number. */
static int start(const char *compiler, pcell_isa isa, const struct workshop *workshop, pid_t *child)
{
    const char *arguments[MOST_ARGUMENTS];
    list_arguments(compiler, isa, workshop, arguments);
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error != 0)
        return error;
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (error == 0)
        error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, workshop->log,
                                                 O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    if (error == 0)
        error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (error == 0)
        error = posix_spawnp(child, compiler, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static pcell_status start_any(pcell_isa isa, const struct workshop *workshop, pid_t *child)
{
    const char *named = getenv("POINTCELL_CC");
    if (named && named[0]) {
        errno = start(named, isa, workshop, child);
        return errno == 0
                   ? PCELL_OK
                   : FAIL(PCELL_ERROR_SYSTEM,
                          "the compiler %s, which POINTCELL_CC names, cannot be run: %m", named);
    }
    static const char *const usual[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < sizeof usual / sizeof usual[0]; i++)
        if (start(usual[i], isa, workshop, child) == 0)
            return PCELL_OK;
    return FAIL(PCELL_ERROR_SYSTEM, "there is no C compiler: cc, gcc and clang cannot be run");
}

/* A program that reaps its children itself leaves us no status. The output then has to tell. */
static bool may_have_succeeded(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return true;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static pcell_status fail_with_log(const char *path)
{
    struct bytes log;
    if (!read_all(path, &log))
        return FAIL(PCELL_ERROR_SYSTEM, "the C compiler failed, and did not say why");
    error_describe("the C compiler failed: %.*s", (int)strcspn(log.at, "\n"), log.at);
    memory_free(log.at);
    return PCELL_ERROR_SYSTEM;
}

static pcell_status compile_in(const struct workshop *workshop, const char *text, pcell_isa isa,
                               struct bytes *library)
{
    pid_t child = 0;
    TRY(write_source(workshop->source, text));
    TRY(start_any(isa, workshop, &child));
    if (may_have_succeeded(child) && read_all(workshop->library, library))
        return PCELL_OK;
    return fail_with_log(workshop->log);
}

pcell_status system_compile(const char *text, pcell_isa isa, const char *parent,
                            struct bytes *library)
{
    struct workshop workshop;
    TRY(open_workshop(parent, &workshop));
    const pcell_status status = compile_in(&workshop, text, isa, library);
    close_workshop(&workshop);
    return status;
}
