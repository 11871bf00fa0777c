#include "formats/text/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HUGE_EXPONENT = 100000 }; /* Any larger one gives the same zero or infinity. */

const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

const char *decimal_scan_exponent(const char *text, int *exponent)
{
    const bool negative = *text == '-';
    if (negative || *text == '+')
        text++;
    if (!is_digit(*text))
        return NULL;
    int size = 0;
    for (; is_digit(*text); text++) {
        if (size < HUGE_EXPONENT)
            size = size * 10 + (*text - '0');
    }
    *exponent = negative ? -size : size;
    return text;
}

const char *decimal_scan_word(const char *text, double *size)
{
    /* The longer come first. "nan(ind)" is Microsoft's. */
    static const struct {
        const char *word;
        double size;
    } words[] = {{"nan(ind)", NAN}, {"nan", NAN}, {"infinity", INFINITY}, {"inf", INFINITY}};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        const size_t length = strlen(words[i].word);
        if (span_is((struct span){text, length}, words[i].word)) {
            *size = words[i].size;
            return text + length;
        }
    }
    return NULL;
}

/* The locale changes only which decimal point strtod() expects, so it is given none. */
static double round_with_libc(struct span written, int exponent)
{
    char text[LONGEST_NUMBER + 16];
    size_t length = 0;
    for (size_t i = 0; i < written.length; i++) {
        if (is_digit(written.start[i]))
            text[length++] = written.start[i];
    }
    snprintf(text + length, sizeof text - length, "e%d", exponent);
    return strtod(text, NULL);
}

static bool fits_64_bits(struct span written)
{
    if (written.length <= EXACT_DIGITS)
        return true;
    while (written.length > 0 && (written.start[0] == '0' || !is_digit(written.start[0])))
        written = span_after(written, 1);
    const bool has_mark = span_contains(written, '.') || span_contains(written, ',');
    return written.length - has_mark <= EXACT_DIGITS;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 uint128;

static double power_of_two(int exponent)
{
    const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* For the 17 to 19 digits that programs print to keep every bit. Ten to the `power` is a power of
 * two times a power of five that fits 64 bits. The integer quotient has nine bits or more beyond a
 * double's, and with the remainder marked in the last of them, converting it rounds correctly. */
static double divide_exactly(uint64_t digits, int power)
{
    const uint64_t fives = (uint64_t)(int64_t)(powers_of_ten[power] * power_of_two(-power));
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(fives);
    const uint128 dividend = (uint128)digits << shift;
    const uint64_t quotient = (uint64_t)(dividend / fives);
    const bool has_remainder = (uint128)quotient * fives != dividend;
    return (double)(int64_t)(quotient | has_remainder) * power_of_two(-shift - power);
}
#endif

double decimal_round(struct span written, uint64_t digits, int exponent)
{
    const int power = abs(exponent);
    if (power >= EXACT_POWERS_OF_TEN || !fits_64_bits(written))
        return round_with_libc(written, exponent);
    if (digits <= UINT64_C(1) << 53) {
        const double exact = (double)digits;
        return exponent < 0 ? exact / powers_of_ten[power] : exact * powers_of_ten[power];
    }
#ifdef __SIZEOF_INT128__
    if (exponent < 0)
        return divide_exactly(digits, power);
#endif
    return round_with_libc(written, exponent);
}
