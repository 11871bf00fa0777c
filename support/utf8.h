/* Telling UTF-8 from other bytes. */
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bytes of the letter that a terminated text starts with, or 0 if they are not UTF-8. */
static inline size_t utf8_letter_bytes(const char *text)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char first = (unsigned char)text[0];
    if (first < 0x80)
        return 1;
    if (first < 0xC0 || first >= 0xF8)
        return 0;

    const size_t bytes = (size_t)2 + (first >= 0xE0) + (first >= 0xF0);
    uint32_t code = first & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        const unsigned char next = (unsigned char)text[i];
        if ((next & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (next & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_code[bytes] && code <= 0x10FFFF && !is_surrogate ? bytes : 0;
}

#endif
