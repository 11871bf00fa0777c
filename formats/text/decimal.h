/* Scanning one decimal number, correctly rounded. It is inline because text is read at its speed.
 */
#ifndef FORMATS_DECIMAL_H
#define FORMATS_DECIMAL_H

#include "formats/span.h"

#include <stdint.h>
#include <string.h>

enum {
    DECIMAL_OVERREAD = 8, /* So many bytes must be readable from the letter that ends a number. */
    LONGEST_NUMBER = 512, /* "%f" prints the largest double in 316 letters. */
    EXACT_DIGITS = 19,    /* So many always fit in 64 bits. */
    EXACT_POWERS_OF_TEN = 23 /* So many fit in a double. */
};

#define ALWAYS_INLINE static inline __attribute__((always_inline))

extern const double powers_of_ten[EXACT_POWERS_OF_TEN];

/* The rare cases. `written` is the digits with their decimal mark, and `digits` their value, which
 * may have overflowed. The result is that value times ten to the `exponent`. */
double decimal_round(struct span written, uint64_t digits, int exponent);
const char *decimal_scan_exponent(const char *text, int *exponent);
const char *decimal_scan_word(const char *text, double *size);

/* Eight letters, the first in the lowest byte, with each digit turned into its value. */
ALWAYS_INLINE uint64_t load_eight_digits(const char *text)
{
    uint64_t letters = 0;
    memcpy(&letters, text, sizeof letters);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        letters = __builtin_bswap64(letters);
    return letters ^ 0x3030303030303030;
}

/* Adding 0x76 sets the top bit of a byte above 9. */
ALWAYS_INLINE unsigned count_leading_digits(uint64_t bytes)
{
    const uint64_t others = ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
    return others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
}

/* Joins neighbours into pairs, then fours, then all eight. */
ALWAYS_INLINE uint64_t join_eight_digits(uint64_t bytes)
{
    const uint64_t pairs = (bytes * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    const uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return fours * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Appends a run of digits to `digits`. Taking eight at once spares a branch on the run's length,
 * which no processor could predict. */
ALWAYS_INLINE const char *scan_digits(const char *text, uint64_t *digits)
{
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    uint64_t bytes = load_eight_digits(text);
    unsigned count = count_leading_digits(bytes);
    while (count == 8) {
        *digits = *digits * 100000000 + join_eight_digits(bytes);
        text += 8;
        bytes = load_eight_digits(text);
        count = count_leading_digits(bytes);
    }
    const uint64_t with_leading_zeros = bytes << (56 - 8 * count) << 8;
    *digits = *digits * scales[count] + join_eight_digits(with_leading_zeros);
    return text + count;
}

ALWAYS_INLINE const char *scan_unsigned(const char *text, char decimal_mark, double *size)
{
    uint64_t digits = 0;
    const char *end = scan_digits(text, &digits);
    size_t count = (size_t)(end - text);
    size_t decimals = 0;
    if (*end == decimal_mark) {
        const char *fraction = end + 1;
        end = scan_digits(fraction, &digits);
        decimals = (size_t)(end - fraction);
        count += decimals;
    }
    if (count == 0 || count > LONGEST_NUMBER)
        return decimal_scan_word(text, size);

    /* Most numbers are one exact integer over one exact power of ten, which round only once. */
    const bool has_exponent = *end == 'e' || *end == 'E';
    if (!has_exponent && count <= EXACT_DIGITS && digits <= UINT64_C(1) << 53) {
        *size = (double)(int64_t)digits / powers_of_ten[decimals];
        return end;
    }
    const struct span written = {text, (size_t)(end - text)};
    int exponent = 0;
    if (has_exponent)
        end = decimal_scan_exponent(end + 1, &exponent);
    *size = decimal_round(written, digits, exponent - (int)decimals);
    return end;
}

/* Reads the number, "nan" or "inf" that `text` starts with. Returns its end, or NULL if there is
 * none. Some letter that is no part of a number must follow. */
ALWAYS_INLINE const char *decimal_scan(const char *text, char decimal_mark, double *value)
{
    /* A product, since signs cannot be predicted either. */
    static const double signs[] = {1, -1};
    const bool negative = *text == '-';
    const bool has_sign = negative | (*text == '+');
    double size = 0;
    const char *end = scan_unsigned(text + has_sign, decimal_mark, &size);
    *value = size * signs[negative];
    return end;
}

#endif
