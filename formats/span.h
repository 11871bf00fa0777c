/* Pieces of text that need no terminator. Nothing here depends on the locale. */
#ifndef FORMATS_SPAN_H
#define FORMATS_SPAN_H

#include <stdbool.h>
#include <stddef.h>

struct span {
    const char *start;
    size_t length;
};

/* The separator that stands for any run of spaces and tabs. */
#define SEPARATOR_BLANKS ' '

static inline bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static inline bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* What is left after the first `bytes`. */
static inline struct span span_after(struct span text, size_t bytes)
{
    return (struct span){text.start + bytes, text.length - bytes};
}

struct span span_of(const char *text);

/* Drops blanks from both ends, and carriage returns from the last. */
struct span span_trim(struct span text);

/* All up to the last line end, and that too. */
struct span span_whole_lines(struct span text);

/* These two ignore the case of ASCII letters. */
bool span_is(struct span text, const char *word);
bool span_ends_with(struct span text, const char *ending);

bool span_equals(struct span first, struct span second);
bool span_starts_with(struct span text, const char *prefix);
bool span_contains(struct span text, char letter);
size_t span_count_letter(struct span text, char letter);

/* The length of the quoted part that `text` starts with, or 0. Inside it, "" is a quote. */
size_t span_quoted_length(struct span text);

/* Turns each "" into a quote, and returns the new length. */
size_t undouble_quotes(char *text);

/* Takes the next cell off `rest`, without the blanks or quotes around it. False at the end. */
bool span_next_cell(struct span *rest, char separator, struct span *cell);

size_t span_count_cells(struct span line, char separator);

/* Takes the next word off `rest`. It is empty at the end. */
struct span span_next_word(struct span *rest);

/* Whether `word` is exactly one of `words`, which have blanks between. */
bool span_is_among(struct span word, const char *words);

/* The same, in any letter case. */
bool span_is_any_of(struct span word, const char *words);

/* A short and printable copy, for a message: `span_excerpt(cell).text`. */
struct excerpt {
    char text[48];
};
struct excerpt span_excerpt(struct span text);

#endif
