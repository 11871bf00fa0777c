/* What holds for every format of array, the vecs formats, and conversion between types. */
#include "tests/formats/samples.h"

#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>

static const double values[] = {1, 2, 255, 4, 0, 6};

static const struct {
    const char *name;
    pcell_type type; /* That in which int16 comes back. */
} forms[] = {{"a.npy", PCELL_INT16},
             {"a.fvecs", PCELL_FLOAT32},
             {"a.BVECS", PCELL_UINT8},
             {"a.ivecs", PCELL_INT32},
             {"a.csv", PCELL_FLOAT64}};

enum { BINARY_FORMS = 4 };

static struct sample sample_of_form(int form)
{
    struct sample sample = {0};
    size_t length = 0;
    char *bytes = load_file(save_array(forms[form].name, PCELL_INT16, 2, 3, values), &length);
    put_bytes(&sample, bytes, length);
    free(bytes);
    return sample;
}

START_TEST(a_strided_view_is_written_and_read_back)
{
    const int16_t padded[] = {1, 2, 255, -1, 4, 0, 6};
    pcell_vectors vectors = pcell_vectors_of(padded, 2, 3, PCELL_INT16);
    vectors.stride = 4 * sizeof(int16_t);
    const char *path = scratch_path(forms[_i].name);
    assert_ok(pcell_array_write(path, vectors));
    assert_array(path, forms[_i].type, 2, 3, values);
}
END_TEST

START_TEST(every_form_is_read_from_a_pipe)
{
    const struct sample sample = sample_of_form(_i);
    const char *path = scratch_path(strchr(forms[_i].name, '.'));
    feed_pipe(path, sample.bytes, sample.length);
    assert_array(path, forms[_i].type, 2, 3, values);
    wait(NULL);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    const struct sample sample = sample_of_form(_i);
    const char *path = scratch_path(forms[_i].name);
    for (size_t length = 0; length < sample.length; length++) {
        const bool is_a_whole_row = strstr(path, ".npy") == NULL && length == sample.length / 2;
        write_file(path, sample.bytes, length);
        if (!is_a_whole_row)
            assert_array_refused(path, "");
    }
}
END_TEST

/* Most of its worth is under the sanitizers. */
START_TEST(damage_gives_an_array_or_a_message)
{
    static const char likely_bytes[] = "0129 \n\r-.,;#'\"(){}\1\xFF";
    uint64_t seed = (uint64_t)_i;
    const struct sample whole = sample_of_form(_i);
    const char *path = scratch_path(forms[_i].name);
    for (int trial = 0; trial < 1000; trial++) {
        struct sample sample = whole;
        for (int change = 0; change <= trial % 3; change++)
            sample.bytes[random_below(&seed, sample.length)] =
                likely_bytes[random_below(&seed, sizeof likely_bytes)];
        write_file(path, sample.bytes, sample.length);

        pcell_array *array = NULL;
        const pcell_status status = pcell_array_read(path, &array);
        if (status == PCELL_OK)
            assert_ok(pcell_array_write("/dev/null", pcell_array_vectors(array)));
        else
            assert_error(status, PCELL_ERROR_FILE, path);
        pcell_array_free(array);
    }
}
END_TEST

static const struct {
    int32_t words[4];
    const char *message;
} bad_vecs[] = {
    {{1, 7, 2, 7}, "row 1 claims 2 dimensions, but row 0 has 1"},
    {{0, 0, 0, 0}, "row 0 claims 0 dimensions"},
    {{-3, 7, 7, 7}, "row 0 claims -3 dimensions"},
    {{INT32_MAX, 7, 7, 7}, "truncated"},
    {{2, 7, 7, 2}, "16 bytes are not a multiple of 12"},
};

START_TEST(the_length_of_each_vecs_row_is_checked)
{
    struct sample sample = {0};
    for (size_t i = 0; i < 4; i++)
        put_integer(&sample, (uint32_t)bad_vecs[_i].words[i], 4);
    assert_array_refused(save_sample("a.ivecs", &sample), bad_vecs[_i].message);
}
END_TEST

static const struct {
    double value;
    pcell_type type;
    bool fits;
} conversions[] = {
    {255, PCELL_UINT8, true},           {256, PCELL_UINT8, false},
    {-1, PCELL_UINT32, false},          {-128, PCELL_INT8, true},
    {0.5, PCELL_INT32, false},          {NAN, PCELL_INT32, false},
    {INFINITY, PCELL_INT64, false},     {0x1p63, PCELL_INT64, false},
    {0x1p63, PCELL_UINT64, true},       {0.1, PCELL_FLOAT32, false},
    {0x1p24 + 1, PCELL_FLOAT32, false}, {1e300, PCELL_FLOAT32, false},
    {0x1p-149, PCELL_FLOAT32, true},    {NAN, PCELL_FLOAT32, true},
    {-INFINITY, PCELL_FLOAT32, true},
};

START_TEST(a_conversion_keeps_every_value_or_fails)
{
    const double row[] = {0, conversions[_i].value};
    const pcell_type type = conversions[_i].type;
    pcell_array *array = NULL;
    if (conversions[_i].fits)
        assert_array(save_array("a.npy", type, 1, 2, row), type, 1, 2, row);
    else
        assert_error(pcell_array_convert(pcell_vectors_of(row, 1, 2, PCELL_FLOAT64), type, &array),
                     PCELL_ERROR_ARGUMENT, "[0, 1]");
    ck_assert_ptr_null(array);
}
END_TEST

START_TEST(long_integers_keep_all_their_digits)
{
    const uint64_t numbers[] = {(UINT64_C(1) << 53) + 1, UINT64_MAX};
    const pcell_vectors first = pcell_vectors_of(numbers, 1, 1, PCELL_UINT64);
    const pcell_vectors both = pcell_vectors_of(numbers, 2, 1, PCELL_UINT64);
    pcell_array *array = NULL;
    assert_error(pcell_array_convert(first, PCELL_FLOAT64, &array), PCELL_ERROR_ARGUMENT,
                 "9007199254740993");
    assert_error(pcell_array_convert(both, PCELL_INT64, &array), PCELL_ERROR_ARGUMENT, "[1, 0]");
    assert_ok(pcell_array_convert(first, PCELL_INT64, &array));
    ck_assert_mem_eq(pcell_array_vectors(array).data, numbers, sizeof numbers[0]);
    pcell_array_free(array);

    assert_ok(pcell_array_write(scratch_path("a.csv"), both));
    char *text = load_file(scratch_path("a.csv"), NULL);
    ck_assert_str_eq(text, "9007199254740993\n18446744073709551615\n");
    free(text);
}
END_TEST

START_TEST(floats_keep_their_value_in_text)
{
    const double floats[] = {0.1F, 0x1p-149, INFINITY, NAN};
    assert_array(save_array("a.csv", PCELL_FLOAT32, 2, 2, floats), PCELL_FLOAT64, 2, 2, floats);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file)
{
    const char *path = save_array("a.bvecs", PCELL_UINT8, 2, 3, values);
    const int32_t padding = -1;
    assert_error(pcell_array_write(path, pcell_vectors_of(&padding, 1, 1, PCELL_INT32)),
                 PCELL_ERROR_ARGUMENT, "a.bvecs: the number at [0, 0], -1, would change as uint8");
    assert_error(pcell_array_write(path, pcell_vectors_of(NULL, 1, 0, PCELL_UINT8)),
                 PCELL_ERROR_ARGUMENT, "rows of 0 values");
    assert_array(path, PCELL_UINT8, 2, 3, values);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    const char *path = scratch_path("a.npy");
    pcell_vectors vectors = pcell_vectors_of(values, 2, 3, PCELL_FLOAT64);
    pcell_array *array = NULL;
    assert_error(pcell_array_read(NULL, &array), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_array_convert(vectors, (pcell_type)10, &array), PCELL_ERROR_ARGUMENT,
                 "not a pcell_type");
    assert_error(pcell_array_write(scratch_path("a.ply"), vectors), PCELL_ERROR_ARGUMENT,
                 "must end in .npy");
    assert_error(pcell_array_write("/dev/full", vectors), PCELL_ERROR_SYSTEM, "cannot write");
    assert_error(pcell_array_write(path, pcell_vectors_of(NULL, 1, 1, PCELL_UINT8)),
                 PCELL_ERROR_ARGUMENT, "NULL");
    vectors.stride = 8;
    assert_error(pcell_array_write(path, vectors), PCELL_ERROR_ARGUMENT, "stride");
    assert_array_refused(save_text("a.e57", "ASTM-E57"), "pointcell reads .fvecs");
    assert_refused(save_array("a.fvecs", PCELL_FLOAT32, 2, 3, values), "not supported as clouds");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arrays");
    TCase *tests = add_case(suite, "arrays");
    tcase_add_loop_test(tests, a_strided_view_is_written_and_read_back, 0, COUNT_OF(forms));
    tcase_add_loop_test(tests, every_form_is_read_from_a_pipe, 0, COUNT_OF(forms));
    tcase_add_loop_test(tests, every_truncation_is_refused, 0, BINARY_FORMS);
    tcase_add_loop_test(tests, damage_gives_an_array_or_a_message, 0, COUNT_OF(forms));
    tcase_add_loop_test(tests, the_length_of_each_vecs_row_is_checked, 0, COUNT_OF(bad_vecs));
    tcase_add_loop_test(tests, a_conversion_keeps_every_value_or_fails, 0, COUNT_OF(conversions));
    tcase_add_test(tests, long_integers_keep_all_their_digits);
    tcase_add_test(tests, floats_keep_their_value_in_text);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file);
    tcase_add_test(tests, bad_arguments_are_refused);
    return suite;
}
