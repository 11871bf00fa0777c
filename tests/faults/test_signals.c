/* A signal ends the program at once, and no partial file is left. */
#include "tests/cli/program.h"
#include "tests/common/clouds.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-identifier-naming): the linker chooses these. */
int __real_access(const char *path, int mode);
int __wrap_access(const char *path, int mode);

/* Without /proc, the library in this program writes as it must on NFS: under a temporary name. */
int __wrap_access(const char *path, int mode)
{
    return strncmp(path, "/proc/", strlen("/proc/")) == 0 ? -1 : __real_access(path, mode);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-identifier-naming) */

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};

static const char *empty_folder(void)
{
    const char *folder = scratch_path("outputs");
    ck_assert_int_eq(mkdir(folder, S_IRWXU), 0);
    return folder;
}

static size_t files_in(const char *folder)
{
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    size_t entries = 0;
    while (readdir(listing))
        entries++;
    closedir(listing);
    return entries - 2;
}

/* Its input is a pipe that never ends, so only the signal can end it. */
START_TEST(the_program_dies_of_the_signal_and_writes_nothing)
{
    const char *folder = empty_folder();
    const char *pipe = scratch_path("endless.xyz");
    ck_assert_int_eq(mkfifo(pipe, S_IRUSR | S_IWUSR), 0);
    signal(endings[_i], SIG_DFL);
    const char *const words[] = {"convert", pipe, scratch_path("outputs/a.ply"), NULL};
    const pid_t child = start_program(words, scratch_path("report"), scratch_path("errors"));
    const int feed = open(pipe, O_WRONLY);
    ck_assert_int_eq(kill(child, endings[_i]), 0);

    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    close(feed);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == endings[_i]);
    ck_assert_uint_eq(files_in(folder), 0);
}
END_TEST

struct interruption {
    const char *folder;
    size_t files_before;
    size_t files_after;
};

static bool abandon(void *context, const char *activity, double share)
{
    (void)activity, (void)share;
    struct interruption *seen = context;
    seen->files_before += files_in(seen->folder);
    pcell_abandon_writes();
    seen->files_after += files_in(seen->folder);
    return true;
}

START_TEST(an_abandoned_write_leaves_no_temporary_file)
{
    struct interruption seen = {.folder = empty_folder()};
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(pcell_points_f32(make_points(SHAPE_VOLUME, 100, 1), 100), &cloud));
    const char *path = scratch_path("outputs/a.ply");
    pcell_progress_watch(abandon, &seen);
    assert_error(pcell_cloud_write(path, cloud, NULL, NULL), PCELL_ERROR_FILE, path);
    ck_assert_uint_eq(seen.files_before, 1);
    ck_assert_uint_eq(seen.files_after, 0);

    pcell_progress_watch(NULL, NULL);
    assert_ok(pcell_cloud_write(path, cloud, NULL, NULL));
    pcell_abandon_writes();
    ck_assert_uint_eq(files_in(seen.folder), 1);
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("signals");
    TCase *tests = add_case(suite, "signals");
    tcase_add_loop_test(tests, the_program_dies_of_the_signal_and_writes_nothing, 0,
                        COUNT_OF(endings));
    tcase_add_test(tests, an_abandoned_write_leaves_no_temporary_file);
    return suite;
}
