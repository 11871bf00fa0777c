/* What holds for every format: the choice of reader, pipes, and damaged files. */
#include "tests/formats/samples.h"

#include <lzf.h>
#include <stdlib.h>
#include <sys/wait.h>

#define PLY_ELEMENTS                                                                               \
    "element vertex 2\nproperty float x\nproperty float y\nproperty float z\nproperty float i\n"   \
    "element face 1\nproperty list uchar uchar corners\nend_header\n"
#define PCD_FIELDS "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\nPOINTS 2\n"

enum { BINARY_PLY, BINARY_PCD, COMPRESSED_PCD, KITTI, TEXT_PLY, TEXT_PCD, PTS, FORMS };

static const char *const names[FORMS] = {"a.ply", "a.pcd", "a.pcd", "a.BIN",
                                         "a.ply", "a.pcd", "a.pts"};

static void put_rows(struct sample *sample)
{
    for (int value = 1; value <= 8; value++)
        put_float(sample, (float)value);
}

static void put_compressed_rows(struct sample *sample)
{
    static const float by_column[] = {1, 5, 2, 6, 3, 7, 4, 8};
    struct sample block = {0};
    for (int i = 0; i < COUNT_OF(by_column); i++)
        put_float(&block, by_column[i]);
    char packed[64];
    const unsigned length = lzf_compress(block.bytes, sizeof by_column, packed, sizeof packed);
    put_integer(sample, length, 4);
    put_integer(sample, sizeof by_column, 4);
    put_bytes(sample, packed, length);
}

/* The rows (1, 2, 3, 4) and (5, 6, 7, 8), with no byte to spare at the end. */
static void put_form(struct sample *sample, int form)
{
    static const char *const texts[FORMS] = {
        [BINARY_PLY] = "ply\nformat binary_little_endian 1.0\n" PLY_ELEMENTS,
        [BINARY_PCD] = PCD_FIELDS "DATA binary\n",
        [COMPRESSED_PCD] = PCD_FIELDS "DATA binary_compressed\n",
        [KITTI] = "",
        [TEXT_PLY] = "ply\nformat ascii 1.0\n" PLY_ELEMENTS "1 2 3 4\n5 6 7 8\n0",
        [TEXT_PCD] = PCD_FIELDS "DATA ascii\n1 2 3 4\n5 6 7 8",
        [PTS] = "2\n1 2 3 4\n5 6 7 8",
    };
    put_text(sample, "%s", texts[form]);
    if (form == COMPRESSED_PCD)
        put_compressed_rows(sample);
    else if (form <= KITTI)
        put_rows(sample);
    if (form == BINARY_PLY)
        put_text(sample, "\2\1\1");
}

START_TEST(every_form_is_read_from_a_file_and_a_pipe)
{
    const int form = _i / 2;
    struct sample sample = {0};
    put_form(&sample, form);
    const char *path = scratch_path(names[form]);
    if (_i % 2)
        feed_pipe(path, sample.bytes, sample.length);
    else
        write_file(path, sample.bytes, sample.length);

    pcell_cloud *cloud = read_cloud(path);
    wait(NULL);
    ck_assert_uint_eq(pcell_cloud_points(cloud).count, 2);
    ck_assert_int_eq(pcell_cloud_points(cloud).type, form <= KITTI ? PCELL_FLOAT32 : PCELL_FLOAT64);
    assert_row(pcell_cloud_points(cloud), 1, 5, 6, 7);
    ck_assert_uint_eq(pcell_cloud_field_count(cloud), 4);
    ck_assert_ptr_null(pcell_cloud_field_name(cloud, 4));
    pcell_cloud_free(cloud);
}
END_TEST

static const struct {
    const char *ply;
    char pcd;
    size_t bytes;
    double value;
} types[] = {
    {"char", 'I', 1, -100},         {"uchar", 'U', 1, 200},   {"short", 'I', 2, -30000},
    {"ushort", 'U', 2, 60000},      {"int", 'I', 4, -2e9},    {"uint", 'U', 4, 4e9},
    {"int64", 'I', 8, -1e15},       {"uint64", 'U', 8, 1e15}, {"float", 'F', 4, -1.5},
    {"double", 'F', 8, 1e15 + 0.5},
};

enum {
    PLY_AS_TEXT,
    PCD_AS_TEXT,
    PLY_AS_BINARY,
    PLY_AS_BIG_ENDIAN,
    PCD_AS_BINARY,
    PCD_AS_LZF,
    ENCODINGS
};

static void put_typed_header(struct sample *sample, int encoding, int type)
{
    static const char *const words[ENCODINGS] = {"ascii",
                                                 "ascii",
                                                 "binary_little_endian",
                                                 "binary_big_endian",
                                                 "binary",
                                                 "binary_compressed"};
    if (encoding == PCD_AS_TEXT || encoding >= PCD_AS_BINARY) {
        const size_t size = types[type].bytes;
        const char letter = types[type].pcd;
        put_text(sample, "FIELDS z a y x\nSIZE %zu %zu %zu %zu\n", size, size, size, size);
        put_text(sample, "TYPE %c %c %c %c\n", letter, letter, letter, letter);
        put_text(sample, "POINTS 1\nDATA %s\n", words[encoding]);
        return;
    }
    put_text(sample, "ply\nformat %s 1.0\nelement vertex 1\n", words[encoding]);
    for (const char *name = "zayx"; *name; name++)
        put_text(sample, "property %s %c\n", types[type].ply, *name);
    put_text(sample, "end_header\n");
}

static void put_typed_value(struct sample *sample, int encoding, int type, double value)
{
    if (encoding <= PCD_AS_TEXT)
        put_text(sample, "%.17g ", value);
    else if (types[type].pcd != 'F')
        put_integer(sample, (uint64_t)(int64_t)value, types[type].bytes);
    else if (types[type].bytes == sizeof(float))
        put_float(sample, (float)value);
    else
        put_double(sample, value);
}

START_TEST(every_type_is_read_in_every_encoding)
{
    const int encoding = _i % ENCODINGS;
    const int type = _i / ENCODINGS;
    struct sample sample = {.big_endian = encoding == PLY_AS_BIG_ENDIAN};
    put_typed_header(&sample, encoding, type);
    if (encoding == PCD_AS_LZF) {
        /* One run of literal bytes. */
        const size_t bytes = 4 * types[type].bytes;
        put_integer(&sample, bytes + 1, 4);
        put_integer(&sample, bytes, 4);
        put_integer(&sample, bytes - 1, 1);
    }
    const double value = types[type].value;
    for (int i = 0; i < 4; i++)
        put_typed_value(&sample, encoding, type, value + i);

    pcell_cloud *cloud = read_cloud(save_sample("cloud", &sample));
    assert_row(pcell_cloud_points(cloud), 0, value + 3, value + 2, value);
    ck_assert_double_eq(field_value(cloud, 0, "a"), value + 1);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(a_pipe_is_not_taken_at_its_word)
{
    static const char text[] = "FIELDS x y z\nPOINTS 4000000000000\nDATA binary\n123456789012";
    const char *path = scratch_path("pipe");
    feed_pipe(path, text, strlen(text));
    assert_refused(path, "truncated");
    wait(NULL);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    struct sample sample = {0};
    put_form(&sample, _i);
    const char *path = scratch_path(names[_i]);
    for (size_t length = 0; length < sample.length; length++) {
        const bool is_a_whole_scan = _i == KITTI && length == 4 * sizeof(float);
        write_file(path, sample.bytes, length);
        if (!is_a_whole_scan)
            assert_refused(path, "");
    }
}
END_TEST

/* Most of its worth is under the sanitizers. */
START_TEST(damage_gives_a_cloud_or_a_message)
{
    static const char likely_bytes[] = "0123456789 \n\r-.,_#\xFF";
    uint64_t seed = (uint64_t)_i;
    const char *path = scratch_path(names[_i]);
    for (int trial = 0; trial < 1000; trial++) {
        struct sample sample = {0};
        put_form(&sample, _i);
        for (int change = 0; change <= trial % 3; change++)
            sample.bytes[random_below(&seed, sample.length)] =
                likely_bytes[random_below(&seed, sizeof likely_bytes)];
        write_file(path, sample.bytes, sample.length);

        pcell_cloud *cloud = NULL;
        const pcell_status status = pcell_cloud_read(path, &cloud);
        if (status == PCELL_OK)
            assert_ok(pcell_cloud_write("/dev/null", cloud, NULL, NULL));
        else
            assert_error(status, PCELL_ERROR_FILE, path);
        pcell_cloud_free(cloud);
    }
}
END_TEST

START_TEST(content_counts_before_the_extension)
{
    struct sample sample = {0};
    put_form(&sample, BINARY_PLY);
    pcell_cloud *cloud = read_cloud(save_sample("really-a-ply.bin", &sample));
    assert_fields(cloud, "x y z i");
    pcell_cloud_free(cloud);

    cloud = read_cloud(save_text("no-extension", "1 2 3\n"));
    assert_row(pcell_cloud_points(cloud), 0, 1, 2, 3);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(other_formats_are_refused_by_name)
{
    assert_refused(save_text("a.xyz", "LASF"), "it ends within its header");
    assert_refused(save_text("a.bin", "\x93NUMPY"), "truncated");
    assert_refused(save_text("a.pcd.bin", "0123456789abcdef"), "nuScenes");
    assert_refused(save_text("a.csv", "PK\3\4"), "spreadsheet");

    struct sample sample = {0};
    put_rows(&sample);
    assert_refused(save_sample("a.dat", &sample), "its format is unknown");
    assert_refused(save_sample("a.txt", &sample), "not UTF-8 text");
}
END_TEST

START_TEST(bad_paths_are_refused)
{
    assert_refused(scratch_path("missing.ply"), "No such file");
    assert_refused(scratch_path(""), "a folder");
    pcell_cloud *cloud = NULL;
    assert_error(pcell_cloud_read(NULL, &cloud), PCELL_ERROR_ARGUMENT, "NULL");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reading");
    TCase *tests = add_case(suite, "reading");
    tcase_add_loop_test(tests, every_form_is_read_from_a_file_and_a_pipe, 0, 2 * FORMS);
    tcase_add_loop_test(tests, every_type_is_read_in_every_encoding, 0,
                        ENCODINGS * COUNT_OF(types));
    tcase_add_test(tests, a_pipe_is_not_taken_at_its_word);
    tcase_add_loop_test(tests, every_truncation_is_refused, 0, FORMS);
    tcase_add_loop_test(tests, damage_gives_a_cloud_or_a_message, 0, FORMS);
    tcase_add_test(tests, content_counts_before_the_extension);
    tcase_add_test(tests, other_formats_are_refused_by_name);
    tcase_add_test(tests, bad_paths_are_refused);
    return suite;
}
