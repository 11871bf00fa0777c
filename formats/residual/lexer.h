/* The tokens of a residual's text, one at a time. */
#ifndef FORMATS_RESIDUAL_LEXER_H
#define FORMATS_RESIDUAL_LEXER_H

#include "formats/span.h"
#include "support/error.h"

#include <stdint.h>

/* Both count from 1. */
struct place {
    unsigned line;
    unsigned column;
};

enum token_kind { TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL, TOKEN_LINE_END, TOKEN_TEXT_END };

struct token {
    enum token_kind kind;
    struct span text;
    struct place place;
    double number;
};

struct lexer {
    const char *name;   /* Of the text, for messages. */
    struct token token; /* The next to be parsed. */

    struct span rest;
    struct place place;        /* Of `rest`. */
    unsigned open_parentheses; /* A line goes on while there are any. */
};

/* Reads the first token. */
pcell_status lexer_begin(struct lexer *lexer, struct span text, const char *name);

pcell_status lexer_advance(struct lexer *lexer);

/* Passes over this symbol, which must be next. */
pcell_status lexer_expect(struct lexer *lexer, const char *symbol);

/* Takes the next token, which must be a number of digits alone. */
pcell_status lexer_take_count(struct lexer *lexer, const char *what, uint64_t *count);

static inline bool token_is(struct token token, const char *text)
{
    return span_equals(token.text, span_of(text));
}

static inline bool token_ends_line(struct token token)
{
    return token.kind == TOKEN_LINE_END || token.kind == TOKEN_TEXT_END;
}

void lexer_describe(const struct lexer *lexer, struct place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Says that the next token is not what was `expected`. */
void lexer_describe_surprise(const struct lexer *lexer, const char *expected);

/* As FAIL, for a mistake in the text. The message gains its name and the place. */
#define FAIL_AT(lexer, place, ...) (lexer_describe(lexer, place, __VA_ARGS__), PCELL_ERROR_FILE)
#define FAIL_EXPECTING(lexer, expected) (lexer_describe_surprise(lexer, expected), PCELL_ERROR_FILE)

#endif
