/* Printing numbers in the fewest digits that keep their bits. */
#include "formats/writing/digits.h"
#include "tests/formats/samples.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { TRIALS = 40000 };

struct printed {
    char text[MOST_DIGITS + 1];
};

static struct printed print(const void *value, pcell_type type)
{
    struct printed printed = {""};
    digits_print(printed.text, value, type);
    return printed;
}

static const struct {
    double value;
    const char *as_double;
    const char *as_float;
} examples[] = {
    {0, "0", "0"},
    {-0.0, "-0", "-0"},
    {0.1, "0.1", "0.1"},
    {-1.5, "-1.5", "-1.5"},
    {1 / 3.0, "0.3333333333333333", "0.33333334"},
    {5400000.001, "5400000.001", "5400000"},
    {0.00012, "0.00012", "0.00012"},
    {1.25e-7, "1.25e-7", "1.25e-7"},
    {1e-5, "1e-5", "1e-5"},
    {1.5e30, "1.5e+30", "1.5e+30"},
    {DBL_TRUE_MIN, "5e-324", "0"},
    {-INFINITY, "-inf", "-inf"},
    {-NAN, "nan", "nan"},
};

START_TEST(examples_read_as_people_write_them)
{
    if (_i % 2 == 1 && !select_decimal_comma())
        return;
    const double wide = examples[_i / 2].value;
    const float narrow = (float)wide;
    const struct printed printed[] = {print(&wide, PCELL_FLOAT64), print(&narrow, PCELL_FLOAT32)};
    ck_assert_str_eq(printed[0].text, examples[_i / 2].as_double);
    ck_assert_str_eq(printed[1].text, examples[_i / 2].as_float);
}
END_TEST

START_TEST(integers_keep_every_digit)
{
    const struct printed printed[] = {print(&(int64_t){INT64_MIN}, PCELL_INT64),
                                      print(&(uint64_t){UINT64_MAX}, PCELL_UINT64),
                                      print(&(int8_t){-128}, PCELL_INT8)};
    ck_assert_str_eq(printed[0].text, "-9223372036854775808");
    ck_assert_str_eq(printed[1].text, "18446744073709551615");
    ck_assert_str_eq(printed[2].text, "-128");
}
END_TEST

static int significant_digits(const char *text)
{
    int digits = 0;
    for (; *text && *text != 'e'; text++)
        digits += *text != '.' && (digits > 0 || *text != '0');
    return digits;
}

static double parse(const char *text, pcell_type type)
{
    return type == PCELL_FLOAT32 ? (double)strtof(text, NULL) : strtod(text, NULL);
}

static void check_shortest(double value, pcell_type type)
{
    const float narrow = (float)value;
    const struct printed printed =
        type == PCELL_FLOAT32 ? print(&narrow, type) : print(&value, type);
    value = type == PCELL_FLOAT32 ? narrow : value;
    const int digits = significant_digits(printed.text);
    char shorter[MOST_DIGITS] = "0";
    if (digits > 1 && value != floor(value))
        snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
    if (parse(printed.text, type) != value || parse(shorter, type) == value)
        ck_abort_msg("%a was printed as %s", value, printed.text);
}

START_TEST(no_shorter_text_has_the_same_bits)
{
    const pcell_type type = _i ? PCELL_FLOAT64 : PCELL_FLOAT32;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        check_shortest(ldexp(random_between(&seed, 1, 2), trial % 140 - 76), type);
        check_shortest((double)(random_below(&seed, 9000000000) + 1) / 1000, type);
    }
    for (int exponent = -120; exponent < 120; exponent++) {
        check_shortest(ldexp(1, exponent), type);
        check_shortest(nextafter(ldexp(1, exponent), 0), type);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("digits");
    TCase *tests = add_case(suite, "digits");
    tcase_add_loop_test(tests, examples_read_as_people_write_them, 0, 2 * COUNT_OF(examples));
    tcase_add_test(tests, integers_keep_every_digit);
    tcase_add_loop_test(tests, no_shorter_text_has_the_same_bits, 0, 2);
    return suite;
}
