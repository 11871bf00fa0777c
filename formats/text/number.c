#include "formats/text/number.h"

#include "formats/text/decimal.h"

bool number_parse(struct span text, double *value)
{
    if (text.length == 0 || text.length > LONGEST_NUMBER)
        return false;
    char padded[LONGEST_NUMBER + DECIMAL_OVERREAD];
    memcpy(padded, text.start, text.length);
    memset(padded + text.length, 0, DECIMAL_OVERREAD);
    return decimal_scan(padded, '.', value) == padded + text.length;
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
