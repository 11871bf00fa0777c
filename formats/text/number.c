#include "formats/text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NUMBER = 512,  /* "%f" prints the largest double in 316 letters. */
    EXACT_DIGITS = 19,     /* So many always fit in 64 bits. */
    HUGE_EXPONENT = 100000 /* Any larger one gives the same zero or infinity. */
};

/* All that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The digits of `whole` and `fraction` in a row, times ten to the `exponent`. */
struct decimal {
    struct span whole;
    struct span fraction;
    uint64_t digits; /* Their value, if there are at most EXACT_DIGITS. */
    int exponent;
};

static inline bool take_letter(struct span *rest, char letter)
{
    if (rest->length == 0 || rest->start[0] != letter)
        return false;
    *rest = span_after(*rest, 1);
    return true;
}

/* Takes a sign, if there is one, and says whether it was a minus. */
static inline bool take_sign(struct span *rest)
{
    return !take_letter(rest, '+') && take_letter(rest, '-');
}

static inline struct span take_digits(struct span *rest, uint64_t *value)
{
    struct span digits = {rest->start, 0};
    uint64_t sum = *value;
    while (digits.length < rest->length && is_digit(digits.start[digits.length]))
        sum = sum * 10 + (uint64_t)(digits.start[digits.length++] - '0');
    *value = sum;
    *rest = span_after(*rest, digits.length);
    return digits;
}

static bool parse_exponent(struct span text, int *exponent)
{
    if (!take_letter(&text, 'e') && !take_letter(&text, 'E'))
        return false;
    const bool negative = take_sign(&text);
    uint64_t size = 0;
    if (!number_parse_count(text, &size))
        return false;
    const int bounded = size < HUGE_EXPONENT ? (int)size : HUGE_EXPONENT;
    *exponent = negative ? -bounded : bounded;
    return true;
}

static bool parse_decimal(struct span text, struct decimal *decimal)
{
    *decimal = (struct decimal){.fraction = {text.start, 0}};
    decimal->whole = take_digits(&text, &decimal->digits);
    if (take_letter(&text, '.'))
        decimal->fraction = take_digits(&text, &decimal->digits);
    if (decimal->whole.length + decimal->fraction.length == 0)
        return false;
    if (text.length > 0 && !parse_exponent(text, &decimal->exponent))
        return false;
    decimal->exponent -= (int)decimal->fraction.length;
    return true;
}

/* The locale changes only which decimal point strtod() expects, so it is given none. */
static double round_with_libc(const struct decimal *decimal)
{
    char text[LONGEST_NUMBER + 16];
    snprintf(text, sizeof text, "%.*s%.*se%d", (int)decimal->whole.length, decimal->whole.start,
             (int)decimal->fraction.length, decimal->fraction.start, decimal->exponent);
    return strtod(text, NULL);
}

/* Most numbers are one exact integer and one exact power of ten, which round only once. */
static double round_decimal(const struct decimal *decimal)
{
    const size_t power = (size_t)abs(decimal->exponent);
    if (decimal->whole.length + decimal->fraction.length > EXACT_DIGITS ||
        decimal->digits > UINT64_C(1) << 53 ||
        power >= sizeof powers_of_ten / sizeof powers_of_ten[0])
        return round_with_libc(decimal);
    const double digits = (double)decimal->digits;
    return decimal->exponent < 0 ? digits / powers_of_ten[power] : digits * powers_of_ten[power];
}

bool number_parse(struct span text, double *value)
{
    if (text.length > LONGEST_NUMBER)
        return false;
    const bool negative = take_sign(&text);
    struct decimal decimal;
    double size = 0;
    if (parse_decimal(text, &decimal))
        size = round_decimal(&decimal);
    else if (span_is(text, "nan") || span_is(text, "nan(ind)")) /* The second is Microsoft's. */
        size = NAN;
    else if (span_is(text, "inf") || span_is(text, "infinity"))
        size = INFINITY;
    else
        return false;
    *value = negative ? -size : size;
    return true;
}

bool number_parse_count(struct span text, uint64_t *count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.start[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.start[i] - '0', &sum))
            return false;
    }
    *count = sum;
    return text.length > 0;
}
