/* Reading NumPy's .npy. */
#include "tests/formats/samples.h"

#include <math.h>
#include <sys/wait.h>

static void put_header(struct sample *sample, int version, const char *dictionary)
{
    put_text(sample, "\x93NUMPY%c%c", version, 0);
    put_integer(sample, strlen(dictionary) + 1, version == 1 ? 2 : 4);
    put_text(sample, "%s\n", dictionary);
}

static void put_plain_header(struct sample *sample, const char *type, const char *order,
                             const char *shape)
{
    char dictionary[256];
    snprintf(dictionary, sizeof dictionary, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }",
             type, order, shape);
    put_header(sample, 1, dictionary);
}

static void put_value(struct sample *sample, pcell_type type, double value)
{
    if (type == PCELL_FLOAT32)
        put_float(sample, (float)value);
    else if (type == PCELL_FLOAT64)
        put_double(sample, value);
    else
        put_integer(sample, (uint64_t)(int64_t)value, pcell_type_bytes(type));
}

/* In the order of pcell_type. */
static const char *const codes[] = {"f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"};

START_TEST(every_type_is_read_in_every_order)
{
    const pcell_type type = (pcell_type)(_i / 4);
    const bool big_endian = _i & 1;
    const bool by_column = _i & 2;
    const double values[6] = {1, 2, 3, 100, 5, codes[type][0] == 'u' ? 255 : -128};
    char code[8];
    snprintf(code, sizeof code, "%c%s", big_endian ? '>' : '<', codes[type]);

    struct sample sample = {0};
    put_plain_header(&sample, code, by_column ? "True" : "False", "2, 3");
    sample.big_endian = big_endian;
    for (size_t i = 0; i < 6; i++)
        put_value(&sample, type, values[by_column ? i % 2 * 3 + i / 2 : i]);
    assert_array(save_sample("a.npy", &sample), type, 2, 3, values);
}
END_TEST

START_TEST(halves_are_widened)
{
    static const uint16_t halves[] = {0x3C00, 0xC100, 0x7BFF, 0x0001,
                                      0x03FF, 0x0400, 0xFC00, 0x7E00};
    const double values[] = {1, -2.5, 65504, 0x1p-24, 0x3FFp-24, 0x1p-14, -INFINITY, NAN};
    struct sample sample = {0};
    put_plain_header(&sample, _i ? ">f2" : "<f2", "False", "2, 4");
    sample.big_endian = _i;
    for (int i = 0; i < COUNT_OF(halves); i++)
        put_integer(&sample, halves[i], 2);
    assert_array(save_sample("a.npy", &sample), PCELL_FLOAT32, 2, 4, values);
}
END_TEST

/* Each describes the bytes 1 and 0 as two rows. */
static const char *const dictionaries[] = {
    "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }        ",
    "{'descr': '|b1', 'fortran_order': True, 'shape': (2, 1), }",
    "{'descr': 'u1', 'fortran_order': False, 'shape': (2L, 1L), }",
    "{\"shape\":(2,1,),\"fortran_order\":False,\"descr\":\"=u1\"}",
};

START_TEST(every_version_and_spelling_is_read_whatever_the_name)
{
    struct sample sample = {0};
    put_header(&sample, 1 + _i % 3, dictionaries[_i / 3]);
    put_integer(&sample, 1, 2);
    assert_array(save_sample("a.bin", &sample), PCELL_UINT8, 2, 1, (const double[]){1, 0});
}
END_TEST

static const struct {
    const char *shape;
    size_t rows;
    size_t dimensions;
} empty_shapes[] = {{"0, 128", 0, 128}, {"0,", 0, 1}, {"4000000000000, 0", 4000000000000, 0}};

START_TEST(empty_arrays_keep_their_shape)
{
    struct sample sample = {0};
    put_plain_header(&sample, "<f2", "True", empty_shapes[_i].shape);
    assert_array(save_sample("a.npy", &sample), PCELL_FLOAT32, empty_shapes[_i].rows,
                 empty_shapes[_i].dimensions, NULL);
}
END_TEST

#define SHAPED(shape) "{'descr': '<f4', 'fortran_order': False, 'shape': " shape "}"
#define TYPED(type) "{'descr': " type ", 'fortran_order': False, 'shape': (2,)}"

/* Eight bytes of data follow each. */
static const struct refusal refusals[] = {
    {SHAPED("(1, 1, 2)"), "(1, 1, 2) has 3 axes; reshape it"},
    {SHAPED("()"), "0 axes"},
    {SHAPED("(-2,)"), "malformed at '-2,'"},
    {SHAPED("(1,)"), "more data than its shape says"},
    {SHAPED("(4000000000, 128)"), "truncated: the shape (4000000000, 128) takes"},
    {SHAPED("(4611686018427387905, 2)"), "more than any file holds"},
    {SHAPED("(0, 4611686018427387905)"), "more than any file holds"},
    {SHAPED("(2,"), "malformed"},
    {TYPED("'<c8'"), "type '<c8' is not supported"},
    {TYPED("'<U1'"), "type '<U1' is not supported"},
    {TYPED("'|O'"), "type '|O' is not supported"},
    {TYPED("'<f16'"), "type '<f16' is not supported"},
    {TYPED("[('x', '|O')]"), "type '|O' is not supported"},
    {TYPED("[('x', '<f4'"), "malformed"},
    {TYPED("[]"), "records are empty"},
    {TYPED("[('a', '<f4', (4097,))]"), "more than 4096 values"},
    {TYPED("[('a', [('b', '|V4000')], (4000,))]"), "more than 4096 values"},
    {TYPED("[('',[('',[('',[('',[('',[('',[('',[('',[])])])])])])])])]"), "nested more than 8"},
    {TYPED("[('a', '|S4')]"), "no numbers"},
    {TYPED("[('size', '<i2'), ('bits', '|u1', (2,))]"), "beside the sub-array 'bits'"},
    {"{'descr': '<f4', 'descr': '<f4', 'fortran_order': False, 'shape': (2,)}", "malformed"},
    {"{'descr': '<f4', 'shape': (2,)}", "no 'fortran_order'"},
    {"{'descr': '<f4', 'fortran_order': 0, 'shape': (2,)}", "malformed at '0,"},
    {"", "malformed"},
};

START_TEST(faults_are_named)
{
    struct sample sample = {0};
    put_header(&sample, 1, refusals[_i].text);
    put_double(&sample, 0);
    assert_array_refused(save_sample("a.npy", &sample), refusals[_i].words);
}
END_TEST

START_TEST(other_versions_and_content_are_refused)
{
    struct sample sample = {0};
    put_header(&sample, 4, dictionaries[0]);
    assert_array_refused(save_sample("a.npy", &sample), "version 4");
    assert_array_refused(save_text("a.npy", "1.5 2.5 3.5\n"), "numpy.save()");
    assert_array_refused(save_text("a.npy", "PK\3\4"), ".npz");
}
END_TEST

START_TEST(a_pipe_is_not_taken_at_its_word)
{
    struct sample sample = {0};
    put_plain_header(&sample, "<f8", "False", "4000000000000, 128");
    put_double(&sample, 1);
    const char *path = scratch_path("pipe");
    feed_pipe(path, sample.bytes, sample.length);
    assert_array_refused(path, "truncated");
    wait(NULL);
}
END_TEST

static void put_records_header(struct sample *sample, const char *fields, const char *shape)
{
    char dictionary[512];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': [%s], 'fortran_order': False, 'shape': (%s)}", fields, shape);
    put_header(sample, 1, dictionary);
}

START_TEST(a_plain_array_is_a_cloud_in_every_type_and_order)
{
    const pcell_type type = (pcell_type)(_i / 4);
    const bool by_column = _i & 2;
    const double values[2][7] = {{1, 2, 3, 9, 0, 1, 0}, {4, 5, 6, 8, 0, 0, 1}};
    char code[8];
    snprintf(code, sizeof code, "%c%s", _i & 1 ? '>' : '<', codes[type]);
    struct sample sample = {0};
    put_plain_header(&sample, code, by_column ? "True" : "False", "2, 7");
    sample.big_endian = _i & 1;
    for (size_t i = 0; i < 14; i++)
        put_value(&sample, type, by_column ? values[i % 2][i / 2] : values[i / 7][i % 7]);

    pcell_cloud *cloud = read_cloud(save_sample("a.dat", &sample));
    assert_fields(cloud, "x y z intensity nx ny nz");
    ck_assert_int_eq(pcell_cloud_points(cloud).type, type == PCELL_FLOAT32 ? type : PCELL_FLOAT64);
    assert_row(pcell_cloud_points(cloud), 1, 4, 5, 6);
    assert_row(pcell_cloud_normals(cloud), 0, 0, 1, 0);
    ck_assert_double_eq(field_value(cloud, 1, "intensity"), 8);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(an_image_of_points_keeps_its_width)
{
    struct sample sample = {0};
    put_plain_header(&sample, "<f4", "False", "2, 4, 3");
    for (int i = 0; i < 24; i++)
        put_float(&sample, (float)i);
    pcell_cloud *cloud = read_cloud(save_sample("a.npy", &sample));
    ck_assert_uint_eq(pcell_cloud_points(cloud).width, 4);
    assert_row(pcell_cloud_points(cloud), 7, 21, 22, 23);
    pcell_cloud_free(cloud);
}
END_TEST

static const struct refusal cloud_shapes[] = {
    {"30, 2", "its shape is (30, 2)"}, {"3, 20", "transpose it"}, {"60,", "(points, 3)"}};

START_TEST(other_shapes_are_no_cloud)
{
    struct sample sample = {0};
    put_plain_header(&sample, "|u1", "False", cloud_shapes[_i].text);
    put_bytes(&sample, (char[60]){0}, 60);
    assert_refused(save_sample("a.npy", &sample), cloud_shapes[_i].words);
}
END_TEST

#define FLOAT_XYZ "('x', '<f4'), ('y', '<f4'), ('z', '<f4')"

/* Each record is the floats 1, 2 and 3, and then 12 bytes that count from 0. */
static const struct {
    const char *dtype;
    const char *fields;
    const char *last_field;
    double last_value;
} records[] = {
    {FLOAT_XYZ ", ('', '|V11'), ('class', '|u1')", "x y z class", "class", 11},
    {FLOAT_XYZ ", ('name', '<U2'), ('ring', '>u2'), ('', '|V2')", "x y z name ring", "ring",
     0x0809},
    {FLOAT_XYZ ", ('t', '<M8[ns]'), ('', '|V2'), ('h', '<f2')", "x y z t h", "h", 0x70Ap-23},
    {"('position', '<f4', (3,)), ('color', '|u1', (3,)), ('m', '|u1', (3, 3))",
     "x y z red green blue m", "m", 3},
    {"('pos', [" FLOAT_XYZ "]), ('echo', [('a', '|u1'), ('', '|V5')], (2,))",
     "x y z echo_a echo_a_1", "echo_a_1", 6},
    {FLOAT_XYZ ", (('a title', 'h\xF6he\\'s'), '|u1'), ('', '|V11')", "x y z h\xC3\xB6he's",
     "h\xC3\xB6he's", 0},
};

START_TEST(records_are_a_cloud_and_its_positions_an_array)
{
    struct sample sample = {0};
    put_records_header(&sample, records[_i].dtype, "2,");
    for (int row = 0; row < 2; row++) {
        for (int axis = 0; axis < 3; axis++)
            put_float(&sample, (float)(3 * row + axis + 1));
        put_bytes(&sample, (char[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 12);
    }
    const char *path = save_sample("a.npy", &sample);
    pcell_cloud *cloud = read_cloud(path);
    assert_fields(cloud, records[_i].fields);
    assert_row(pcell_cloud_points(cloud), 1, 4, 5, 6);
    ck_assert_double_eq(field_value(cloud, 1, records[_i].last_field), records[_i].last_value);
    ck_assert_str_eq(pcell_cloud_left_out(cloud), "");
    pcell_cloud_free(cloud);
    assert_array(path, PCELL_FLOAT32, 2, 3, (const double[]){1, 2, 3, 4, 5, 6});
}
END_TEST

START_TEST(big_endian_records_may_pack_a_colour)
{
    struct sample sample = {0};
    put_records_header(&sample, "('rgb', '>f4'), ('xyz', '>f8', (3,))", "1,");
    sample.big_endian = true;
    put_integer(&sample, 0xFFFF0000, 4);
    for (int axis = 0; axis < 3; axis++)
        put_double(&sample, axis + 0.1);
    pcell_cloud *cloud = through_ply(read_cloud(save_sample("a.npy", &sample)));
    assert_row(pcell_cloud_points(cloud), 0, 0.1, 1.1, 2.1);
    ck_assert_double_eq(field_value(cloud, 0, "red"), 255);
    ck_assert_double_eq(field_value(cloud, 0, "blue"), 0);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(other_records_are_vectors_of_their_numbers)
{
    struct sample sample = {0};
    put_records_header(&sample, "('id', '<i2'), ('bits', '|u1', (2,))", "1,");
    put_integer(&sample, 0x04030001, 4);
    assert_array(save_sample("a.npy", &sample), PCELL_UINT8, 1, 2, (const double[]){3, 4});
    assert_refused(scratch_path("a.npy"), "no x coordinate");

    for (int is_large = 0; is_large < 2; is_large++) {
        sample = (struct sample){0};
        put_records_header(&sample, "('a', '<f4'), ('b', '<i8')", "1,");
        put_float(&sample, 0.5F);
        put_integer(&sample, is_large ? INT64_MAX : 7, 8);
        if (is_large)
            assert_array_refused(save_sample("a.npy", &sample), "'b' are too large");
        else
            assert_array(save_sample("a.npy", &sample), PCELL_FLOAT64, 1, 2,
                         (const double[]){0.5, 7});
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("npy");
    TCase *tests = add_case(suite, "npy");
    tcase_add_loop_test(tests, every_type_is_read_in_every_order, 0, 4 * COUNT_OF(codes));
    tcase_add_loop_test(tests, halves_are_widened, 0, 2);
    tcase_add_loop_test(tests, every_version_and_spelling_is_read_whatever_the_name, 0,
                        3 * COUNT_OF(dictionaries));
    tcase_add_loop_test(tests, empty_arrays_keep_their_shape, 0, COUNT_OF(empty_shapes));
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT_OF(refusals));
    tcase_add_test(tests, other_versions_and_content_are_refused);
    tcase_add_test(tests, a_pipe_is_not_taken_at_its_word);
    tcase_add_test(tests, other_records_are_vectors_of_their_numbers);

    TCase *clouds = add_case(suite, "clouds");
    tcase_add_loop_test(clouds, a_plain_array_is_a_cloud_in_every_type_and_order, 0,
                        4 * COUNT_OF(codes));
    tcase_add_test(clouds, an_image_of_points_keeps_its_width);
    tcase_add_loop_test(clouds, other_shapes_are_no_cloud, 0, COUNT_OF(cloud_shapes));
    tcase_add_loop_test(clouds, records_are_a_cloud_and_its_positions_an_array, 0,
                        COUNT_OF(records));
    tcase_add_test(clouds, big_endian_records_may_pack_a_colour);
    return suite;
}
