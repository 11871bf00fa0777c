#include "formats/npy/strings.h"

#include "formats/values.h"
#include "support/utf8.h"

#include <string.h>

enum { LAST_LETTER = 0x10FFFF, BITS_PER_FURTHER_BYTE = 6, FURTHER_BYTE_MASK = 0x3F };

/* Takes one letter off a text that is not empty. */
static uint32_t take_letter(const char **text)
{
    const size_t bytes = utf8_letter_bytes(*text);
    const uint8_t *from = (const uint8_t *)*text;
    uint32_t letter = bytes > 1 ? from[0] & (0x7FU >> bytes) : from[0];
    for (size_t i = 1; i < bytes; i++)
        letter = letter << BITS_PER_FURTHER_BYTE | (from[i] & FURTHER_BYTE_MASK);
    *text += bytes > 0 ? bytes : 1;
    return letter;
}

void npy_string_store(char *to, size_t letters, const char *text)
{
    memset(to, 0, letters * BYTES_PER_UNICODE_LETTER);
    for (; *text; to += BYTES_PER_UNICODE_LETTER)
        value_store(to, PCELL_UINT32, false, take_letter(&text));
}

/* Returns the end of the letter. */
static char *put_letter(char *text, uint32_t letter)
{
    static const uint8_t first_marks[] = {0, 0xC0, 0xE0, 0xF0};
    const unsigned further = (unsigned)(letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000);
    for (unsigned i = further; i > 0; i--, letter >>= BITS_PER_FURTHER_BYTE)
        text[i] = (char)(0x80 | (letter & FURTHER_BYTE_MASK));
    text[0] = (char)(first_marks[further] | letter);
    return text + further + 1;
}

struct span npy_string_load(char *text, struct span stored, bool big_endian)
{
    char *end = text;
    for (size_t i = 0; i < stored.length; i += BYTES_PER_UNICODE_LETTER) {
        const uint32_t letter = (uint32_t)value_load(stored.start + i, PCELL_UINT32, big_endian);
        end = put_letter(end, letter <= LAST_LETTER ? letter : '_');
    }
    return npy_string_trim((struct span){text, (size_t)(end - text)});
}

struct span npy_string_trim(struct span stored)
{
    while (stored.length > 0 && stored.start[stored.length - 1] == '\0')
        stored.length--;
    return stored;
}
