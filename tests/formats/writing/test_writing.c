/* Writing clouds and transforms, and reading transforms. */
#include "tests/formats/samples.h"

#include <pointcell/progress.h>

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY_POINTS = 50000 };

/* Point i is (4i, 4i + 1, 4i + 2), taken from rows of four. */
static pcell_cloud *make_cloud(size_t count)
{
    float *rows = calloc(4 * count + 1, sizeof *rows);
    ck_assert_ptr_nonnull(rows);
    for (size_t i = 0; i < 4 * count; i++)
        rows[i] = (float)i;
    pcell_points points = pcell_points_f32(rows, count);
    points.stride = 4 * sizeof *rows;
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(points, &cloud));
    free(rows);
    return cloud;
}

static void assert_file_holds(const char *path, const void *expected, size_t expected_length)
{
    size_t length = 0;
    char *content = load_file(path, &length);
    ck_assert_uint_eq(length, expected_length);
    ck_assert_mem_eq(content, expected, length);
    free(content);
}

static size_t count_scratch_files(void)
{
    DIR *folder = opendir(scratch_path(""));
    ck_assert_ptr_nonnull(folder);
    size_t entries = 0;
    while (readdir(folder))
        entries++;
    closedir(folder);
    return entries - 2; /* Without . and .. */
}

static const size_t counts[] = {0, 1, MANY_POINTS};

START_TEST(points_come_back_as_they_were)
{
    pcell_cloud *cloud = through_ply(make_cloud(counts[_i]));
    const pcell_points points = pcell_cloud_points(cloud);
    ck_assert_uint_eq(points.count, counts[_i]);
    ck_assert_uint_eq(points.stride, 3 * sizeof(float));
    for (size_t row = 0; row < points.count; row++)
        assert_row(points, row, 4 * (double)row, 4 * (double)row + 1, 4 * (double)row + 2);
    ck_assert_uint_eq(count_scratch_files(), 1);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(bad_requests_leave_no_file)
{
    pcell_cloud *cloud = make_cloud(2);
    assert_error(pcell_cloud_write(scratch_path("a.e57"), cloud, NULL, NULL), PCELL_ERROR_ARGUMENT,
                 "written only as .ply");
    assert_error(pcell_cloud_write(scratch_path("missing/a.ply"), cloud, NULL, NULL),
                 PCELL_ERROR_FILE, "missing/a.ply: cannot create it");
    ck_assert_uint_eq(count_scratch_files(), 0);
    pcell_cloud_free(cloud);
}
END_TEST

static const char *const names[] = {"a.ply", "a.pcd", "a.las", "a.xyz", "a.npy"};

START_TEST(a_failed_write_leaves_the_old_file)
{
    const char *path = save_text(names[_i], "old");
    pcell_cloud *cloud = make_cloud(MANY_POINTS);
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MANY_POINTS, usual.rlim_max});
    const pcell_status status = pcell_cloud_write(path, cloud, NULL, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_error(status, PCELL_ERROR_SYSTEM, "cannot write it");
    assert_file_holds(path, "old", 3);
    ck_assert_uint_eq(count_scratch_files(), 1);
    assert_error(pcell_cloud_write("/dev/full", cloud, NULL, NULL), PCELL_ERROR_SYSTEM, "No space");
    pcell_cloud_free(cloud);
}
END_TEST

static bool die_halfway(void *context, const char *activity, double share)
{
    (void)context;
    (void)activity;
    return share < 0.5 || raise(SIGKILL) == 0;
}

static bool scratch_has_nameless_files(void)
{
    const int descriptor = open(scratch_path(""), O_WRONLY | O_TMPFILE, 0600);
    return descriptor >= 0 && close(descriptor) == 0;
}

START_TEST(a_killed_write_leaves_the_old_file)
{
    const char *path = save_text("a.csv", "old");
    const pid_t writer = fork();
    if (writer == 0) {
        pcell_progress_watch(die_halfway, NULL);
        _exit((int)pcell_cloud_write(path, make_cloud(MANY_POINTS), NULL, NULL));
    }
    int status = 0;
    ck_assert_int_eq(waitpid(writer, &status, 0), writer);
    ck_assert(WIFSIGNALED(status));
    assert_file_holds(path, "old", 3);
    ck_assert_uint_eq(count_scratch_files(), scratch_has_nameless_files() ? 1 : 2);
}
END_TEST

static const char identity_text[] = "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n";

static void write_identity(const char *path)
{
    const pcell_transform identity = pcell_identity();
    assert_ok(pcell_transform_write(path, &identity));
}

START_TEST(a_replaced_file_keeps_its_links_and_mode)
{
    const char *file = save_text("file.txt", "old");
    const char *link = scratch_path("link.txt");
    ck_assert_int_eq(chmod(file, 0640), 0);
    ck_assert_int_eq(symlink("file.txt", link), 0);
    write_identity(link);

    assert_file_holds(file, identity_text, strlen(identity_text));
    struct stat status;
    ck_assert_int_eq(stat(file, &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0640);
}
END_TEST

START_TEST(an_open_descriptor_is_written_directly)
{
    const int descriptor = open(scratch_path("redirected"), O_RDWR | O_CREAT, 0600);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    write_identity(path);

    char text[sizeof identity_text] = "";
    ck_assert_int_gt(pread(descriptor, text, sizeof text - 1, 0), 0);
    ck_assert_str_eq(text, identity_text);
    close(descriptor);
}
END_TEST

START_TEST(a_transform_keeps_every_bit)
{
    uint64_t seed = 1;
    pcell_transform written;
    for (size_t i = 0; i < 16; i++)
        written.m[i / 4][i % 4] = random_gaussian(&seed) * (i % 4 == 3 ? 5e6 : 1e-3);
    const char *path = scratch_path("transform.txt");
    assert_ok(pcell_transform_write(path, &written));
    pcell_transform found;
    assert_ok(pcell_transform_read(path, &found));
    for (size_t i = 0; i < 16; i++)
        ck_assert_double_eq(found.m[i / 4][i % 4], written.m[i / 4][i % 4]);
}
END_TEST

START_TEST(a_transform_may_have_comments_and_commas)
{
    pcell_transform found;
    assert_ok(pcell_transform_read(
        save_text("a.csv",
                  "\xEF\xBB\xBF# a guess\r\n1,0,0,2.5\r\n0,1,0,0\r\n\r\n0,0,1,0\r\n0,0,0,1"),
        &found));
    ck_assert_double_eq(found.m[0][3], 2.5);
    ck_assert_double_eq(found.m[3][3], 1);
}
END_TEST

static const struct refusal bad_transforms[] = {
    {"", "this has 0"},
    {"1 0 0 0\n0 1 0 0\n0 0 1 0\n", "this has 3"},
    {"1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 1\n", "line 5"},
    {"1 0 0\n", "line 1: expected 4 values but found 3"},
    {"1 0 0 1,500\n", "line 1: '1,500' may have a decimal comma"},
    {"1,0,#N/A,0\n", "line 1: a number is missing in '1,0,#N/A,0'"},
    {"1 0 0 nan\n", "'nan' is not finite"},
    {"[1 0 0 0]\n", "'[1' is not a number"},
};

START_TEST(a_bad_transform_is_refused)
{
    pcell_transform found = pcell_identity();
    assert_error(pcell_transform_read(save_text("a.txt", bad_transforms[_i].text), &found),
                 PCELL_ERROR_FILE, bad_transforms[_i].words);
}
END_TEST

START_TEST(any_bytes_replace_a_file_whole)
{
    const char *path = save_text("a.txt", "the old content");
    assert_ok(pcell_bytes_write(path, "a\0b", 3));
    size_t length = 0;
    char *content = load_file(path, &length);
    ck_assert(length == 3 && memcmp(content, "a\0b", 3) == 0);
    free(content);
    assert_ok(pcell_bytes_write(path, NULL, 0));
    assert_error(pcell_bytes_write(path, NULL, 1), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_bytes_write(scratch_path("no/a"), "a", 1), PCELL_ERROR_FILE,
                 "cannot create");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("writing");
    TCase *clouds = add_case(suite, "clouds");
    tcase_add_loop_test(clouds, points_come_back_as_they_were, 0, COUNT_OF(counts));
    tcase_add_test(clouds, bad_requests_leave_no_file);
    tcase_add_loop_test(clouds, a_failed_write_leaves_the_old_file, 0, COUNT_OF(names));
    tcase_add_test(clouds, a_killed_write_leaves_the_old_file);

    TCase *transforms = add_case(suite, "transforms");
    tcase_add_test(transforms, a_replaced_file_keeps_its_links_and_mode);
    tcase_add_test(transforms, an_open_descriptor_is_written_directly);
    tcase_add_test(transforms, a_transform_keeps_every_bit);
    tcase_add_test(transforms, a_transform_may_have_comments_and_commas);
    tcase_add_loop_test(transforms, a_bad_transform_is_refused, 0, COUNT_OF(bad_transforms));
    tcase_add_test(add_case(suite, "other files"), any_bytes_replace_a_file_whole);
    return suite;
}
