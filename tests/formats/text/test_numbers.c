/* Numbers in text: their rounding, their limits, and their independence of the locale. */
#include "formats/text/number.h"
#include "formats/values.h"
#include "tests/formats/samples.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void assert_rounds_as_strtod(const char *text)
{
    double value = 0;
    const double expected = strtod(text, NULL);
    if (!number_parse(span_of(text), &value) || value != expected ||
        !signbit(value) != !signbit(expected))
        ck_abort_msg("'%s' gave %a, not %a", text, value, expected);
}

static const char *const edge_cases[] = {"0",
                                         "-0",
                                         "+1",
                                         ".5",
                                         "5.",
                                         "1E3",
                                         "1e+22",
                                         "1e23",
                                         "9007199254740993",
                                         "0.1e-22",
                                         "4.9e-324",
                                         "1e-400",
                                         "1.7976931348623157e308",
                                         "1e999",
                                         "-Infinity",
                                         "inf",
                                         "1e99999999999",
                                         "18446744073709551617",
                                         "0.000000000000000000000000000001",
                                         "5403153.451414842000001"};

START_TEST(edge_cases_are_rounded_correctly)
{
    assert_rounds_as_strtod(edge_cases[_i]);
}
END_TEST

START_TEST(random_numbers_are_rounded_correctly)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        const double value = random_gaussian(&seed) * pow(10, random_between(&seed, -25, 25));
        char text[128];
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", (int)random_below(&seed, 20), value);
        assert_rounds_as_strtod(text);
    }
}
END_TEST

/* Halfway between two doubles, and one step in the last digit to either side. */
START_TEST(ties_are_rounded_to_even)
{
    uint64_t seed = 2;
    for (int i = 0; i < 30000; i++) {
        const uint64_t whole = (UINT64_C(1) << 51) + random_below(&seed, UINT64_C(1) << 51);
        char text[32];
        snprintf(text, sizeof text, "%" PRIu64 ".%d", whole, (i % 2 ? 249 : 749) + i % 3);
        assert_rounds_as_strtod(text);
    }
}
END_TEST

static const char *const not_numbers[] = {"",    "-",   ".",    "e5",  "1e",  "1e+", "1.2.3",
                                          "1,5", "1 2", "0x10", "+-1", "--1", "12m", "nano"};

START_TEST(other_text_is_no_number)
{
    double value = 0;
    ck_assert(!number_parse(span_of(not_numbers[_i]), &value));
}
END_TEST

static const struct {
    const char *text;
    pcell_type type;
    bool fits;
} integers[] = {
    {"255", PCELL_UINT8, true},
    {"255.0", PCELL_UINT8, true},
    {"256", PCELL_UINT8, false},
    {"-1", PCELL_UINT8, false},
    {"0.5", PCELL_UINT8, false},
    {"-128", PCELL_INT8, true},
    {"-32768", PCELL_INT16, true},
    {"nan", PCELL_INT32, false},
    {"4294967295", PCELL_UINT32, true},
    {"-9223372036854775808", PCELL_INT64, true},
    {"9223372036854775808", PCELL_INT64, false},
    {"18446744073709551615", PCELL_UINT64, true},
    {"18446744073709551616", PCELL_UINT64, false},
};

START_TEST(integers_must_fit_their_type)
{
    char stored[8];
    const pcell_type type = integers[_i].type;
    ck_assert_int_eq(value_parse(span_of(integers[_i].text), type, stored), integers[_i].fits);
    if (integers[_i].fits)
        ck_assert_double_eq(value_load(stored, type, HOST_IS_BIG_ENDIAN),
                            strtod(integers[_i].text, NULL));
}
END_TEST

/* Rows far from the end of a file take a faster path, and bare digits in them a faster one still.
 */
static const char *save_colors(const char *cell)
{
    struct sample sample = {0};
    put_text(&sample,
             "ply\nformat ascii 1.0\nelement vertex 20\n"
             "property float x\nproperty float y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n");
    for (int row = 0; row < 20; row++)
        put_text(&sample, "1 2 3 %s 9 %s\n", row == 10 ? cell : "9", row == 10 ? cell : "9");
    return save_sample("colors.ply", &sample);
}

static const char *const byte_spellings[] = {"0", "42", "007", "255", "0255", "25.0", "1e2", "+3"};
static const char *const not_bytes[] = {"256", "999", "1024", "25.5", "3e2", "25x"};

START_TEST(a_byte_is_read_however_it_is_written)
{
    pcell_cloud *cloud = read_cloud(save_colors(byte_spellings[_i]));
    const pcell_colors colors = pcell_cloud_points(cloud).colors;
    ck_assert_int_eq(colors.type, PCELL_UINT8);
    const uint8_t *color = (const uint8_t *)colors.data + 10 * (colors.stride ? colors.stride : 3);
    ck_assert_double_eq(color[0], strtod(byte_spellings[_i], NULL));
    ck_assert_double_eq(color[2], strtod(byte_spellings[_i], NULL));
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(what_is_no_byte_is_refused)
{
    assert_refused(save_colors(not_bytes[_i]), "line 21");
}
END_TEST

START_TEST(a_decimal_comma_locale_changes_nothing)
{
    if (!select_decimal_comma())
        return;
    pcell_cloud *cloud = read_cloud(save_text("a.xyz", "1.5 2.5e-30 0.12345678901234567890\n"));
    assert_row(pcell_cloud_points(cloud), 0, 1.5, 2.5e-30, 0.12345678901234567890);
    pcell_cloud_free(cloud);

    pcell_transform transform = pcell_identity();
    transform.m[0][3] = 1.5;
    const char *path = scratch_path("transform.txt");
    assert_ok(pcell_transform_write(path, &transform));
    char *text = load_file(path, NULL);
    ck_assert_str_eq(text, "1 0 0 1.5\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    free(text);

    char own[8];
    snprintf(own, sizeof own, "%.1f", 1.5);
    ck_assert_str_eq(own, "1,5");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("numbers");
    TCase *tests = add_case(suite, "numbers");
    tcase_add_loop_test(tests, edge_cases_are_rounded_correctly, 0, COUNT_OF(edge_cases));
    tcase_add_test(tests, random_numbers_are_rounded_correctly);
    tcase_add_test(tests, ties_are_rounded_to_even);
    tcase_add_loop_test(tests, other_text_is_no_number, 0, COUNT_OF(not_numbers));
    tcase_add_loop_test(tests, integers_must_fit_their_type, 0, COUNT_OF(integers));
    tcase_add_loop_test(tests, a_byte_is_read_however_it_is_written, 0, COUNT_OF(byte_spellings));
    tcase_add_loop_test(tests, what_is_no_byte_is_refused, 0, COUNT_OF(not_bytes));
    tcase_add_test(tests, a_decimal_comma_locale_changes_nothing);
    return suite;
}
