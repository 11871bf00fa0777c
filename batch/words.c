#include "batch/words.h"

#include "formats/span.h"
#include "support/error.h"
#include "support/memory.h"

#include <string.h>

static bool escapes_next(const char *letter, char quote)
{
    if (letter[0] != '\\' || letter[1] == '\0' || quote == '\'')
        return false;
    return quote != '"' || letter[1] == '"' || letter[1] == '\\';
}

/* Steps both places past one word. */
static pcell_status copy_word(const char **from, char **to)
{
    char quote = '\0';
    const char *letter = *from;
    for (; *letter && (quote || !is_blank(*letter)); letter++) {
        if (escapes_next(letter, quote))
            *(*to)++ = *++letter;
        else if (*letter == quote)
            quote = '\0';
        else if (!quote && (*letter == '"' || *letter == '\''))
            quote = *letter;
        else
            *(*to)++ = *letter;
    }
    *(*to)++ = '\0';
    *from = letter;
    return quote ? FAIL(PCELL_ERROR_ARGUMENT, "a quote (%c) is not closed", quote) : PCELL_OK;
}

pcell_status split_words(const char *line, char ***words)
{
    const size_t length = strlen(line);
    const size_t places = length / 2 + 2;
    char **word = *words = memory_zeroed(1, places * sizeof *word + length + 1);
    if (!word)
        return PCELL_ERROR_MEMORY;
    char *text = (char *)(word + places);
    for (;;) {
        line += strspn(line, " \t");
        if (*line == '\0' || *line == '#')
            return PCELL_OK;
        *word++ = text;
        TRY(copy_word(&line, &text));
    }
}
