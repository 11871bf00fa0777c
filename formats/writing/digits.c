/* A float of ordinary size is held in fixed point, where its decimals come out exactly, one
 * multiplication each. They stop once no other float is as near (Steele and White's rule). */
#include "formats/writing/digits.h"

#include "formats/text/number.h"
#include "formats/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

__extension__ typedef unsigned __int128 fixed_point;

enum { POINT = 124 }; /* The bits of a fraction. Those above it take the next digit. */

static const double SMALLEST_ORDINARY = 0x1p-64;
static const double LARGEST_ORDINARY = 0x1p53;
static const double SMALLEST_PLAIN = 1e-4; /* Below it, an exponent is shorter than the zeros. */

/* What is left to print, and how far from it a number may lie and still round to the float. */
struct fraction {
    fixed_point rest;
    fixed_point room_below;
    fixed_point room_above;
};

static char *print_word(char *text, const char *word)
{
    while (*word)
        *text++ = *word++;
    return text;
}

static char *print_whole(char *text, uint64_t number)
{
    char reversed[MOST_DIGITS];
    size_t length = 0;
    do {
        reversed[length++] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    while (length > 0)
        *text++ = reversed[--length];
    return text;
}

/* For a float of ordinary size that is not whole, and has `precision` significant bits. */
static struct fraction fraction_of(double size, int precision)
{
    enum { STORED_BITS = DBL_MANT_DIG - 1, BIAS = DBL_MAX_EXP - 1 };
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const int leading_place = (int)(bits >> STORED_BITS) - BIAS + POINT;
    const uint64_t leading_one = UINT64_C(1) << STORED_BITS;
    const uint64_t stored = bits & (leading_one - 1);

    const fixed_point number = (fixed_point)(leading_one | stored) << (leading_place - STORED_BITS);
    const fixed_point half_gap = (fixed_point)1 << (leading_place - precision);
    return (struct fraction){
        .rest = number & (((fixed_point)1 << POINT) - 1),
        .room_below = stored == 0 ? half_gap / 2 : half_gap, /* Floats are denser below 2^n. */
        .room_above = half_gap,
    };
}

static void shift_left(struct fraction *fraction)
{
    fraction->rest *= 10;
    fraction->room_below *= 10;
    fraction->room_above *= 10;
}

static char *print_decimals(char *text, struct fraction fraction)
{
    const fixed_point one = (fixed_point)1 << POINT;
    for (;;) {
        shift_left(&fraction);
        const int digit = (int)(fraction.rest >> POINT);
        fraction.rest &= one - 1;
        const bool may_round_down = fraction.rest < fraction.room_below;
        const bool may_round_up = one - fraction.rest < fraction.room_above;
        const bool rounds_up = may_round_up && (!may_round_down || fraction.rest > one / 2);
        *text++ = (char)('0' + digit + rounds_up);
        if (may_round_down || may_round_up)
            return text;
    }
}

/* Prints "1.25e-7" for the digits "125". */
static char *print_scientific(char *text, struct span digits, struct span exponent)
{
    *text++ = digits.start[0];
    if (digits.length > 1)
        *text++ = '.';
    memcpy(text, digits.start + 1, digits.length - 1);
    text += digits.length - 1;
    memcpy(text, exponent.start, exponent.length);
    return text + exponent.length;
}

static char *print_small(char *text, struct fraction fraction)
{
    char decimals[2 * MOST_DIGITS];
    const size_t length = (size_t)(print_decimals(decimals, fraction) - decimals);
    size_t zeros = 0;
    while (zeros + 1 < length && decimals[zeros] == '0')
        zeros++;
    char exponent[MOST_DIGITS];
    const char *end = print_whole(print_word(exponent, "e-"), zeros + 1);
    return print_scientific(text, (struct span){decimals + zeros, length - zeros},
                            (struct span){exponent, (size_t)(end - exponent)});
}

/* The C library supplies the digits, but not the decimal mark, which would be the locale's. */
static char *print_rounded(char *text, double size, int digit_count)
{
    char printed[2 * MOST_DIGITS];
    snprintf(printed, sizeof printed, "%.*e", digit_count - 1, size);
    char *exponent = strrchr(printed, 'e');
    char *digits = exponent - digit_count;
    digits[0] = printed[0];
    return print_scientific(text, (struct span){digits, (size_t)digit_count}, span_of(exponent));
}

static char *print_by_trial(char *text, double size, pcell_type type)
{
    for (int digit_count = 1; digit_count < DBL_DECIMAL_DIG; digit_count++) {
        char *end = print_rounded(text, size, digit_count);
        double read = 0;
        number_parse((struct span){text, (size_t)(end - text)}, &read);
        if ((type == PCELL_FLOAT32 ? (double)(float)read : read) == size)
            return end;
    }
    return print_rounded(text, size, DBL_DECIMAL_DIG);
}

static char *print_size(char *text, double size, pcell_type type)
{
    if (isinf(size))
        return print_word(text, "inf");
    if (size > LARGEST_ORDINARY || (size > 0 && size < SMALLEST_ORDINARY))
        return print_by_trial(text, size, type);
    const uint64_t whole = (uint64_t)size;
    if ((double)whole == size)
        return print_whole(text, whole);

    const struct fraction fraction =
        fraction_of(size, type == PCELL_FLOAT32 ? FLT_MANT_DIG : DBL_MANT_DIG);
    if (size < SMALLEST_PLAIN)
        return print_small(text, fraction);
    text = print_whole(text, whole);
    *text++ = '.';
    return print_decimals(text, fraction);
}

/* Through a double, it would lose digits. */
static char *print_long_integer(char *text, const char *value, pcell_type type)
{
    uint64_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    if (type == PCELL_UINT64 || bits <= INT64_MAX)
        return print_whole(text, bits);
    *text++ = '-';
    return print_whole(text, -bits);
}

char *digits_print(char *text, const char *value, pcell_type type)
{
    if (type == PCELL_INT64 || type == PCELL_UINT64)
        return print_long_integer(text, value, type);
    const double number = value_load(value, type, HOST_IS_BIG_ENDIAN);
    if (isnan(number))
        return print_word(text, "nan");
    if (signbit(number))
        *text++ = '-';
    return print_size(text, fabs(number), type);
}
