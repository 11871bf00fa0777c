/* A cloud that leaves its attributes in its file must act as one that holds them. */
#include "formats/records.h"
#include "tests/formats/las/made.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { ROWS = 60000 /* More than a batch, and than a chunk of LAZ. */ };

static const char *const names[] = {
    "big-endian.ply", "a.ply", "a.pcd", "a.las",
#ifdef HAVE_LASZIP
    "a.laz",
#endif
};

/* Its colours are bytes in 16 bits, which a streamed cloud widens where they lie. */
static const char *save_big_endian_ply(void)
{
    const char *path = scratch_path(names[0]);
    FILE *file = fopen(path, "w");
    fprintf(file,
            "ply\nformat binary_big_endian 1.0\nelement vertex %d\nproperty double gps_time\n"
            "property float x\nproperty float y\nproperty float z\nproperty uchar label\n"
            "property ushort red\nproperty ushort green\nproperty ushort blue\nend_header\n",
            ROWS);
    uint64_t seed = 1;
    struct sample row = {.big_endian = true};
    for (size_t i = 0; i < ROWS; i++, row.length = 0) {
        put_double(&row, random_between(&seed, 0, 1e6));
        for (size_t axis = 0; axis < 3; axis++)
            put_float(&row, (float)random_between(&seed, -50, 50));
        put_integer(&row, i, 1);
        for (size_t channel = 0; channel < 3; channel++)
            put_integer(&row, random_below(&seed, 256), 2);
        fwrite(row.bytes, 1, row.length, file);
    }
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static const char *save_form(int form)
{
    const char *path = save_big_endian_ply();
    return form == 0 ? path : convert(path, names[form], NULL, NULL);
}

static pcell_cloud *read_streaming_from(const char *path, uint64_t bytes)
{
    const uint64_t usual = records_streaming_bytes;
    records_streaming_bytes = bytes;
    pcell_cloud *cloud = read_cloud(path);
    records_streaming_bytes = usual;
    return cloud;
}

static pcell_cloud *read_streamed(const char *path)
{
    pcell_cloud *cloud = read_streaming_from(path, 0);
    ck_assert_uint_gt(cloud->streamed_bytes, 0);
    ck_assert_uint_le(pcell_cloud_points(cloud).stride, 30);
    return cloud;
}

static void assert_written_alike(const pcell_cloud *first, const pcell_cloud *second,
                                 const char *path)
{
    size_t lengths[2];
    assert_ok(pcell_cloud_write(path, first, NULL, NULL));
    char *expected = load_file(path, &lengths[0]);
    assert_ok(pcell_cloud_write(path, second, NULL, NULL));
    char *found = load_file(path, &lengths[1]);
    ck_assert(lengths[0] == lengths[1] && memcmp(expected, found, lengths[0]) == 0);
    free(expected);
    free(found);
}

static void assert_same_colors(pcell_colors first, pcell_colors second)
{
    ck_assert(first.type == second.type && first.channels == 3 && second.channels == 3);
    bool are_same = true;
    for (size_t row = 0; row < ROWS && are_same; row++)
        are_same = memcmp((const char *)first.data + row * first.stride,
                          (const char *)second.data + row * second.stride,
                          3 * pcell_type_bytes(first.type)) == 0;
    ck_assert(are_same);
}

START_TEST(the_results_are_equal_even_after_the_input_is_replaced)
{
    const char *path = save_form(_i);
    pcell_cloud *whole = read_streaming_from(path, UINT32_MAX);
    pcell_cloud *streamed = read_streamed(path);
    ck_assert_uint_eq(whole->streamed_bytes, 0);
    assert_same_colors(pcell_cloud_points(whole).colors, pcell_cloud_points(streamed).colors);
    assert_written_alike(whole, streamed, path);
    assert_written_alike(whole, streamed, scratch_path("out.ply"));
    pcell_cloud_free(whole);
    pcell_cloud_free(streamed);
}
END_TEST

START_TEST(a_change_in_place_is_an_error)
{
    const char *path = save_form(_i);
    /* The file must be older than the clock's last tick. */
    const struct timespec long_ago[2] = {{1000, 0}, {1000, 0}};
    ck_assert_int_eq(utimensat(AT_FDCWD, path, long_ago, 0), 0);
    pcell_cloud *cloud = read_streamed(path);
    FILE *file = fopen(path, "r+");
    ck_assert(fseek(file, 5000, SEEK_SET) == 0 && fputc(1, file) == 1 && fclose(file) == 0);
    assert_error(pcell_cloud_write(scratch_path("out.ply"), cloud, NULL, NULL), PCELL_ERROR_FILE,
                 "has been changed");
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("streaming");
    TCase *tests = add_case(suite, "streaming");
    tcase_add_loop_test(tests, the_results_are_equal_even_after_the_input_is_replaced, 0,
                        COUNT_OF(names));
    tcase_add_loop_test(tests, a_change_in_place_is_an_error, 0, COUNT_OF(names));
    return suite;
}
