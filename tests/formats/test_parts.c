/* Reading one part of an array, in every format. */
#include "tests/formats/samples.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FEW_ROWS = 5,
    MANY_ROWS = 100003,
    HEAD_BYTES = 132 << 10 /* What every part reads to know the format, and a little more. */
};

#define ANY4 "****"
#define ANY12 ANY4 ANY4 ANY4
#define ONE "\0\0\x80\x3F"
#define HALF "\0\0\0\x3F"
#define ROW(pattern) .row = (pattern), .row_bytes = sizeof(pattern) - 1

#define NPY(type, order) "{'descr': " type ", 'fortran_order': " order ", 'shape': ("
#define PLY(encoding) "ply\nformat " encoding " 1.0\nelement vertex "
#define XYZ(type) "property " type " x\nproperty " type " y\nproperty " type " z\n"
#define PCD "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nPOINTS "

static const struct form {
    const char *name;
    const char *header[2]; /* Before and after the number of rows. */
    const char *row;       /* A star is any byte, # any digit. NULL for the library to write it. */
    size_t row_bytes;
    const char *ending;
    size_t index_bytes; /* At most so many at its end are an index, which no row needs. */
    bool is_read_whole;
    bool hides_truncation;
} forms[] = {
    {"c_order.npy", {NPY("'<f4'", "False"), ", 3)}"}, ROW(ANY12)},
    {"one_axis.npy", {NPY("'>i8'", "False"), ",)}"}, ROW(ANY4 ANY4)},
    {"fortran.npy", {NPY("'|u1'", "True"), ", 24)}"}, ROW(ANY12 ANY12)},
    {"half.npy", {NPY("'<f2'", "False"), ", 6)}"}, ROW(ANY12)},
    {"fortran_half.npy", {NPY("'>f2'", "True"), ", 6)}"}, ROW(ANY12)},
    {"records.npy", {NPY("[('a', '>i4'), ('b', '<f8')]", "False"), ",)}"}, ROW(ANY12)},
    {"vectors.npy", {NPY("[('id', '<i4'), ('v', '<u2', (4,))]", "True"), ",)}"}, ROW(ANY12)},
    {"a.fvecs", ROW("\3\0\0\0" ANY12)},
    {"a.bvecs", ROW("\15\0\0\0*" ANY12)},
    {"a.ivecs", ROW("\3\0\0\0" ANY12)},
    {"kitti.bin", ROW(ANY12 HALF)},
    {"8d.bin", ROW(ANY12 ONE HALF HALF HALF ONE)},
    {"little.ply",
     {PLY("binary_little_endian"), "\n" XYZ("float") "property double time\nend_header\n"},
     ROW(ANY12 ANY4 ANY4)},
    {"big.ply",
     {PLY("binary_big_endian"),
      "\n" XYZ("int") "element face 1\nproperty list uchar uchar corners\nend_header\n"},
     ROW(ANY12),
     .ending = "\3\1\2\3"},
    {"binary.pcd", {PCD, "\nDATA binary\n"}, ROW(ANY12)},
    {.name = "a.las"},
#ifdef HAVE_LASZIP
    {"a.laz", .index_bytes = 32, .is_read_whole = true},
#endif
    {"lists.ply",
     {PLY("binary_little_endian"), "\nproperty list uchar uchar a\n" XYZ("float") "end_header\n"},
     ROW("\1*" ANY12),
     .is_read_whole = true},
    /* Each row is a run of 12 literal bytes to LZF. */
    {"compressed.pcd",
     {PCD, "\nDATA binary_compressed\n"},
     ROW("\13" ANY12),
     .is_read_whole = true},
    {"text.ply",
     {PLY("ascii"), "\n" XYZ("float") "end_header"},
     ROW("\n#.# ## #"),
     .is_read_whole = true},
    {"a.csv", ROW("#.#,##,#,#\n"), .is_read_whole = true, .hides_truncation = true},
    {"a.xyz", ROW("#.# ## #\n"), .is_read_whole = true, .hides_truncation = true},
};

static void put_header(struct sample *sample, const struct form *form, size_t rows)
{
    struct sample text = {0};
    if (form->header[0])
        put_text(&text, "%s%zu%s", form->header[0], rows, form->header[1]);
    if (strstr(form->name, ".npy")) {
        put_text(sample, "\x93NUMPY%c%c", 1, 0);
        put_integer(sample, text.length, 2);
    }
    put_bytes(sample, text.bytes, text.length);
    if (strstr(form->name, "compressed")) {
        put_integer(sample, rows * form->row_bytes, 4);
        put_integer(sample, rows * (form->row_bytes - 1), 4);
    }
}

static int random_like(uint64_t *seed, char pattern)
{
    if (pattern == '*')
        return (int)random_below(seed, 256);
    return pattern == '#' ? '0' + (int)random_below(seed, 10) : pattern;
}

static void write_from_pattern(const char *path, const struct form *form, size_t rows)
{
    uint64_t seed = 1;
    struct sample header = {0};
    put_header(&header, form, rows);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(header.bytes, 1, header.length, file);
    for (size_t i = 0; i < rows * form->row_bytes; i++)
        fputc(random_like(&seed, form->row[i % form->row_bytes]), file);
    fputs(form->ending ? form->ending : "", file);
    ck_assert_int_eq(fclose(file), 0);
}

static void write_from_cloud(const char *path, size_t rows)
{
    static double positions[3 * MANY_ROWS];
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * rows; i++)
        positions[i] = random_between(&seed, 500000, 501000);
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(pcell_points_f64(positions, rows), &cloud));
    assert_ok(pcell_cloud_write(path, cloud, NULL, NULL));
    pcell_cloud_free(cloud);
}

static const char *save_form(const struct form *form, size_t rows)
{
    const char *path = scratch_path(form->name);
    if (form->row)
        write_from_pattern(path, form, rows);
    else
        write_from_cloud(path, rows);
    return path;
}

static size_t file_bytes(const char *path)
{
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    return (size_t)file.st_size;
}

static void assert_part(const char *path, size_t part, size_t parts, pcell_vectors whole)
{
    pcell_array *array = NULL;
    assert_ok(pcell_array_read_part(path, part, parts, &array));
    const pcell_vectors found = pcell_array_vectors(array);
    const size_t first = whole.count * part / parts;
    ck_assert_uint_eq(pcell_array_file_rows(array), whole.count);
    ck_assert_uint_eq(found.count, whole.count * (part + 1) / parts - first);
    ck_assert_uint_eq(found.dimensions, whole.dimensions);
    ck_assert_int_eq(found.type, whole.type);
    const char *expected = (const char *)whole.data + first * whole.stride;
    ck_assert_msg(memcmp(found.data, expected, found.count * found.stride) == 0,
                  "%s: part %zu of %zu differs", path, part, parts);
    pcell_array_free(array);
}

static void assert_parts_make_the_whole(const char *path, size_t rows)
{
    static const size_t divisions[] = {1, 2, 3, 7, 2 * FEW_ROWS + 1};
    pcell_array *whole = read_array(path);
    ck_assert_uint_eq(pcell_array_vectors(whole).count, rows);
    for (int i = 0; i < COUNT_OF(divisions); i++) {
        for (size_t part = 0; part < divisions[i]; part++)
            assert_part(path, part, divisions[i], pcell_array_vectors(whole));
    }
    pcell_array_free(whole);
}

START_TEST(the_parts_make_the_whole)
{
    const struct form *form = &forms[_i];
    assert_parts_make_the_whole(save_form(form, MANY_ROWS), MANY_ROWS);
    assert_parts_make_the_whole(save_form(form, FEW_ROWS), FEW_ROWS);
    if (form->header[0])
        assert_parts_make_the_whole(save_form(form, 0), 0);
}
END_TEST

START_TEST(the_start_of_a_bin_file_decides_for_every_part)
{
    static const struct form like_8d = {"a.bin", ROW(ANY12 ONE HALF HALF HALF ONE)};
    static const char kitti_row[] = ONE ONE ONE HALF;
    const char *path = save_form(&like_8d, MANY_ROWS);
    size_t length = 0;
    char *bytes = load_file(path, &length);
    memcpy(bytes, kitti_row, sizeof kitti_row - 1);
    write_file(path, bytes, length);
    free(bytes);
    assert_parts_make_the_whole(path, 2 * (size_t)MANY_ROWS);
}
END_TEST

/* Always 0 where the system does not count them. */
static size_t bytes_read_so_far(void)
{
    char line[64] = "";
    FILE *file = fopen("/proc/self/io", "r");
    if (!file)
        return 0;
    const bool is_counted = fgets(line, sizeof line, file);
    fclose(file);
    return is_counted ? strtoull(line + strlen("rchar:"), NULL, 10) : 0;
}

START_TEST(fixed_rows_are_read_only_in_part)
{
    const size_t parts = 7;
    const char *path = save_form(&forms[_i], MANY_ROWS);
    for (size_t part = 0; part < parts && !forms[_i].is_read_whole; part++) {
        pcell_array *array = NULL;
        const size_t before = bytes_read_so_far();
        assert_ok(pcell_array_read_part(path, part, parts, &array));
        ck_assert_uint_le(bytes_read_so_far() - before, file_bytes(path) / parts + HEAD_BYTES);
        pcell_array_free(array);
    }
}
END_TEST

START_TEST(every_part_refuses_a_truncated_file)
{
    const size_t parts = 3;
    const char *path = save_form(&forms[_i], MANY_ROWS);
    ck_assert_int_eq(truncate(path, (off_t)(file_bytes(path) - forms[_i].index_bytes - 1)), 0);
    for (size_t part = 0; part < parts && !forms[_i].hides_truncation; part++) {
        pcell_array *array = NULL;
        assert_error(pcell_array_read_part(path, part, parts, &array), PCELL_ERROR_FILE, path);
        ck_assert_ptr_null(array);
    }
}
END_TEST

START_TEST(a_bad_vecs_row_has_its_number_in_the_file)
{
    static const char rows[] = "\1\0\0\0a\1\0\0\0b\1\0\0\0c\2\0\0\0d";
    const char *path = scratch_path("a.bvecs");
    write_file(path, rows, sizeof rows - 1);
    pcell_array *array = NULL;
    assert_error(pcell_array_read_part(path, 1, 2, &array), PCELL_ERROR_FILE, "row 3 claims 2");
}
END_TEST

START_TEST(a_pipe_has_only_one_part)
{
    const char *path = scratch_path("pipe.csv");
    pcell_array *array = NULL;
    feed_pipe(path, "1\n2\n", 4);
    assert_error(pcell_array_read_part(path, 0, 2, &array), PCELL_ERROR_FILE, "a pipe");
    assert_ok(pcell_array_read_part(path, 0, 1, &array));
    ck_assert_uint_eq(pcell_array_file_rows(array), 2);
    pcell_array_free(array);
    wait(NULL);
}
END_TEST

START_TEST(any_part_below_the_count_exists)
{
    const char *path = save_form(forms, FEW_ROWS);
    pcell_array *array = NULL;
    assert_error(pcell_array_read_part(path, 0, 0, &array), PCELL_ERROR_ARGUMENT, "0 parts");
    assert_error(pcell_array_read_part(path, 2, 2, &array), PCELL_ERROR_ARGUMENT, "no part 2");
    assert_ok(pcell_array_read_part(path, SIZE_MAX - 1, SIZE_MAX, &array));
    ck_assert_uint_eq(pcell_array_vectors(array).count, 1);
    pcell_array_free(array);
}
END_TEST

START_TEST(an_array_from_no_file_has_its_own_rows)
{
    const uint8_t values[] = {1, 2, 3};
    pcell_array *array = NULL;
    assert_ok(pcell_array_convert(pcell_vectors_of(values, 3, 1, PCELL_UINT8), PCELL_INT8, &array));
    ck_assert_uint_eq(pcell_array_file_rows(array), 3);
    pcell_array_free(array);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parts");
    TCase *tests = add_case(suite, "parts");
    tcase_add_loop_test(tests, the_parts_make_the_whole, 0, COUNT_OF(forms));
    tcase_add_test(tests, the_start_of_a_bin_file_decides_for_every_part);
    tcase_add_loop_test(tests, fixed_rows_are_read_only_in_part, 0, COUNT_OF(forms));
    tcase_add_loop_test(tests, every_part_refuses_a_truncated_file, 0, COUNT_OF(forms));
    tcase_add_test(tests, a_bad_vecs_row_has_its_number_in_the_file);
    tcase_add_test(tests, a_pipe_has_only_one_part);
    tcase_add_test(tests, any_part_below_the_count_exists);
    tcase_add_test(tests, an_array_from_no_file_has_its_own_rows);
    return suite;
}
