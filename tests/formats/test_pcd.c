/* Reading PCD. */
#include "tests/formats/samples.h"

#include <lzf.h>

#define XYZ "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n"

enum { ROWS = 200, COLUMNS = 6, PADDING_COLUMN = 1 };
enum encoding { AS_TEXT, AS_BINARY, AS_COMPRESSED, AS_COMPRESSED_WITHOUT_PADDING, ENCODINGS };

static void put_column(struct sample *sample, size_t row, size_t column)
{
    switch (column) {
    case 0:
        put_double(sample, 500000.25 + (double)row);
        break;
    case PADDING_COLUMN:
        put_integer(sample, 0, 3);
        break;
    case 2:
        put_float(sample, 2.5F);
        break;
    case 3:
        put_integer(sample, (uint64_t)-7, 4);
        break;
    case 4:
        put_integer(sample, 1000, 2);
        put_integer(sample, row, 2);
        break;
    default:
        put_integer(sample, 1700000000123456789 + row, 8);
    }
}

static void put_compressed(struct sample *sample, bool with_padding)
{
    struct sample block = {0};
    for (size_t column = 0; column < COLUMNS; column++) {
        for (size_t row = 0; row < ROWS && (with_padding || column != PADDING_COLUMN); row++)
            put_column(&block, row, column);
    }
    char packed[sizeof block.bytes];
    const unsigned length =
        lzf_compress(block.bytes, (unsigned)block.length, packed, sizeof packed);
    ck_assert_uint_lt(length, block.length / 2);
    put_integer(sample, length, 4);
    put_integer(sample, block.length, 4);
    put_bytes(sample, packed, length);
}

static void put_cloud(struct sample *sample, enum encoding encoding)
{
    static const char *const words[] = {"ascii", "binary", "binary_compressed",
                                        "binary_compressed"};
    put_text(sample,
             "# .PCD v0.7\nVERSION 0.7\nFIELDS X _ Y Z pair time\nSIZE 8 1 4 4 2 8\n"
             "TYPE F U F I U U\nCOUNT 1 3 1 1 2 1\nWIDTH %d\nHEIGHT 2\n"
             "VIEWPOINT 0 0 5 1 0 0 0\nPOINTS %d\nDATA %s\n",
             ROWS / 2, ROWS, words[encoding]);
    if (encoding >= AS_COMPRESSED) {
        put_compressed(sample, encoding == AS_COMPRESSED);
        return;
    }
    for (size_t row = 0; row < ROWS; row++) {
        if (encoding == AS_TEXT)
            put_text(sample, "%zu.25 0 0 0 2.5 -7 1000 %zu %llu\n", 500000 + row, row,
                     1700000000123456789ULL + row);
        for (size_t column = 0; encoding == AS_BINARY && column < COLUMNS; column++)
            put_column(sample, row, column);
    }
}

START_TEST(every_encoding_gives_the_same_cloud)
{
    struct sample sample = {0};
    put_cloud(&sample, (enum encoding)_i);
    pcell_cloud *cloud = read_cloud(save_sample("a.pcd", &sample));
    assert_fields(cloud, "X Y Z pair time");
    ck_assert_str_eq(pcell_cloud_left_out(cloud), "the viewpoint");
    ck_assert_uint_eq(pcell_cloud_points(cloud).width, 100);

    cloud = through_ply(cloud);
    assert_fields(cloud, "x y z pair_0 pair_1 time_high time_low");
    ck_assert_uint_eq(pcell_cloud_points(cloud).count, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        assert_row(pcell_cloud_points(cloud), row, 500000.25 + (double)row, 2.5, -7);
        ck_assert_double_eq(field_value(cloud, row, "pair_0"), 1000);
        ck_assert_double_eq(field_value(cloud, row, "pair_1"), (double)row);
        const uint64_t high = (uint64_t)field_value(cloud, row, "time_high");
        const uint64_t low = (uint64_t)field_value(cloud, row, "time_low");
        ck_assert_uint_eq(high << 32 | low, 1700000000123456789 + row);
    }
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(damaged_compressed_data_are_refused)
{
    struct sample sample = {0};
    put_text(&sample, XYZ "POINTS 1\nDATA binary_compressed\n");
    put_integer(&sample, 2, 4);
    put_integer(&sample, 12, 4);
    put_text(&sample, "\x20\x05"); /* A repeat of bytes before the start. */
    assert_refused(save_sample("a.pcd", &sample), "damaged");
}
END_TEST

START_TEST(compressed_sizes_are_checked_before_allocating)
{
    struct sample sample = {0};
    put_text(&sample, XYZ "POINTS 300000000\nDATA binary_compressed\n");
    put_integer(&sample, _i ? 100000000 : 4, 4);
    put_integer(&sample, 3600000000, 4);
    put_text(&sample, "abcd");
    assert_refused(save_sample("a.pcd", &sample), _i ? "truncated" : "more than 4 compressed");
}
END_TEST

/* As a float, opaque red is a NaN and plain red is subnormal. */
static const struct {
    const char *type;
    const char *text; /* NULL for binary. */
    uint32_t bits;
} reds[] = {
    {"F", "2.341805152e-38", 0}, {"F", "4294901760", 0},  {"U", "4294901760", 0},
    {"U", "16711680", 0},        {"F", NULL, 0xFFFF0000}, {"F", NULL, 0x00FF0000},
    {"U", NULL, 0xFFFF0000},
};

START_TEST(packed_red_stays_red)
{
    struct sample sample = {0};
    put_text(&sample, "FIELDS rgb x y z\nSIZE 4 1 1 1\nTYPE %s U U U\nPOINTS 1\n", reds[_i].type);
    if (reds[_i].text) {
        put_text(&sample, "DATA ascii\n%s 1 2 3\n", reds[_i].text);
    } else {
        put_text(&sample, "DATA binary\n");
        put_integer(&sample, reds[_i].bits, 4);
        put_text(&sample, "\1\2\3");
    }
    pcell_cloud *cloud = read_cloud(save_sample("a.pcd", &sample));
    ck_assert(pcell_cloud_has_color(cloud));
    cloud = through_ply(cloud);
    assert_fields(cloud, "x y z red green blue");
    assert_row(pcell_cloud_points(cloud), 0, 1, 2, 3);
    ck_assert_double_eq(field_value(cloud, 0, "red"), 255);
    ck_assert_double_eq(field_value(cloud, 0, "green"), 0);
    ck_assert_double_eq(field_value(cloud, 0, "blue"), 0);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(rgba_and_small_long_integers_are_written_plainly)
{
    pcell_cloud *cloud = through_ply(read_cloud(
        save_text("a.pcd", "FIELDS x y z rgba id\nSIZE 4 4 4 4 8\nTYPE F F F U I\nPOINTS 1\n"
                           "DATA ascii\n0 0 0 67174915 -5000000000\n")));
    assert_fields(cloud, "x y z red green blue alpha id");
    ck_assert_double_eq(field_value(cloud, 0, "green"), 2);
    ck_assert_double_eq(field_value(cloud, 0, "blue"), 3);
    ck_assert_double_eq(field_value(cloud, 0, "alpha"), 4);
    ck_assert_double_eq(field_value(cloud, 0, "id"), -5000000000);
    pcell_cloud_free(cloud);
}
END_TEST

static const char *const old_headers[] = {
    "# .PCD v.5\nCOLUMNS x y z\nPOINTS 1\nDATA ascii\n1 2 3\n",
    "# a scan\r\nFIELDS x y z\r\nWIDTH 1\r\nDATA ascii\r\n1 2 3\r\n",
    "VERSION .6\nFIELDS x y z\nTYPE F F F\nSIZE 4 4 4\nWIDTH 1\nHEIGHT 1\nDATA ascii\n1 2 3",
};

START_TEST(old_headers_are_known_by_their_content)
{
    pcell_cloud *cloud = read_cloud(save_text("misnamed.txt", old_headers[_i]));
    assert_row(pcell_cloud_points(cloud), 0, 1, 2, 3);
    pcell_cloud_free(cloud);
}
END_TEST

static const struct refusal refusals[] = {
    {"1 2 3\n", "line 1: '1' does not belong in a PCD header"},
    {XYZ "POINTS 1\n", "no DATA line"},
    {XYZ "DATA ascii\n", "no POINTS and no WIDTH"},
    {XYZ "POINTS 1\nDATA zipped\n", "line 5: 'zipped' is not a PCD encoding"},
    {XYZ "POINTS many\n", "'many' is not a number of points"},
    {XYZ "FIELDS a\n", "a second time"},
    {XYZ "COUNT 1 1\n", "COUNT has 2 entries for 3 fields"},
    {XYZ "COUNT 1 1 0\n", "'0' is not a usable COUNT"},
    {XYZ "COUNT 4000 4000 1\nPOINTS 0\nDATA ascii\n", "more than 4096 values"},
    {"FIELDS x y z\nSIZE 4 4 2\nPOINTS 0\nDATA ascii\n", "'z' has an unknown TYPE F of SIZE 2"},
    {"FIELDS x z\nPOINTS 1\nDATA ascii\n1 2\n", "no y coordinate"},
    {XYZ "WIDTH 2\nHEIGHT 2\nPOINTS 5\nDATA ascii\n", "POINTS is 5, but WIDTH times HEIGHT is 4"},
    {XYZ "WIDTH 9999999999\nHEIGHT 9999999999\nDATA ascii\n", "more than any file holds"},
    {XYZ "POINTS 1\nDATA ascii\n1 2 3\n4 5 6\n", "line 7: there are more rows"},
    {XYZ "POINTS 4000000000\nDATA binary\nabcd", "claims 4000000000 rows"},
    {XYZ "POINTS 4000000000\nDATA binary_compressed\nabcdefgh", "claims 4000000000 points"},
};

START_TEST(faults_are_named)
{
    assert_refused(save_text("a.pcd", refusals[_i].text), refusals[_i].words);
}
END_TEST

/* Bit 0 of the loop's index picks the encoding, and bit 1 puts a number after the padding. */
START_TEST(uncounted_points_are_reported_but_padding_is_not)
{
    static const char page[4096];
    struct sample sample = {0};
    put_text(&sample, XYZ "POINTS 1\nDATA %s\n", _i & 1 ? "binary_compressed" : "binary");
    if (_i & 1) {
        put_integer(&sample, 13, 4);
        put_integer(&sample, 12, 4);
        put_integer(&sample, 11, 1); /* Twelve bytes follow as they are. */
    }
    for (int axis = 1; axis <= 3; axis++)
        put_float(&sample, (float)axis);
    put_bytes(&sample, page, sizeof page);
    if (_i & 2)
        put_float(&sample, 4);
    pcell_cloud *cloud = read_cloud(save_sample("a.pcd", &sample));
    assert_row(pcell_cloud_points(cloud), 0, 1, 2, 3);
    ck_assert_str_eq(pcell_cloud_left_out(cloud),
                     _i & 2 ? "data that the header does not declare" : "");
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pcd");
    TCase *tests = add_case(suite, "pcd");
    tcase_add_loop_test(tests, every_encoding_gives_the_same_cloud, 0, ENCODINGS);
    tcase_add_test(tests, damaged_compressed_data_are_refused);
    tcase_add_loop_test(tests, compressed_sizes_are_checked_before_allocating, 0, 2);
    tcase_add_loop_test(tests, packed_red_stays_red, 0, COUNT_OF(reds));
    tcase_add_test(tests, rgba_and_small_long_integers_are_written_plainly);
    tcase_add_loop_test(tests, old_headers_are_known_by_their_content, 0, COUNT_OF(old_headers));
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, uncounted_points_are_reported_but_padding_is_not, 0, 4);
    return suite;
}
