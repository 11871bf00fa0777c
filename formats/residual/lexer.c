#include "formats/residual/lexer.h"

#include "formats/input.h"
#include "formats/text/number.h"

#include <pointcell/graph.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each comes before any that it starts with. */
static const char *const symbols[] = {"<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "+",
                                      "-",  "*",  "/",  "(",  ")",  "[",  "]", ",", ".", NULL};

void lexer_describe(const struct lexer *lexer, struct place place, const char *format, ...)
{
    char cause[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_describe("%s:%u:%u: %s", lexer->name, place.line, place.column, cause);
}

void lexer_describe_surprise(const struct lexer *lexer, const char *expected)
{
    const struct token found = lexer->token;
    if (token_ends_line(found))
        lexer_describe(lexer, found.place, "expected %s, but the %s ends", expected,
                       found.kind == TOKEN_LINE_END ? "line" : "text");
    else
        lexer_describe(lexer, found.place, "expected %s, not '%s'", expected,
                       span_excerpt(found.text).text);
}

/* Past the end, it is NUL. */
static char letter_at(const struct lexer *lexer, size_t offset)
{
    if (offset >= lexer->rest.length)
        return '\0';
    return lexer->rest.start[offset];
}

static bool starts_name(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

static bool continues_name(char letter)
{
    return starts_name(letter) || is_digit(letter);
}

static bool breaks_line(char letter)
{
    return letter == '\n' || letter == '\r';
}

static void skip(struct lexer *lexer, size_t bytes)
{
    lexer->rest = span_after(lexer->rest, bytes);
    lexer->place.column += (unsigned)bytes;
}

static void skip_line_break(struct lexer *lexer)
{
    skip(lexer, span_starts_with(lexer->rest, "\r\n") ? 2 : 1);
    lexer->place = (struct place){lexer->place.line + 1, 1};
}

static void skip_comment(struct lexer *lexer)
{
    while (lexer->rest.length > 0 && !breaks_line(letter_at(lexer, 0)))
        skip(lexer, 1);
}

static void skip_to_token(struct lexer *lexer)
{
    for (;;) {
        const char letter = letter_at(lexer, 0);
        if (is_blank(letter))
            skip(lexer, 1);
        else if (letter == '#')
            skip_comment(lexer);
        else if (breaks_line(letter) && lexer->open_parentheses > 0)
            skip_line_break(lexer);
        else
            return;
    }
}

static struct span take(struct lexer *lexer, enum token_kind kind, size_t length)
{
    lexer->token = (struct token){kind, {lexer->rest.start, length}, lexer->place, 0};
    skip(lexer, length);
    return lexer->token.text;
}

static pcell_status take_name(struct lexer *lexer)
{
    size_t length = 1;
    while (continues_name(letter_at(lexer, length)))
        length++;
    if (length > PCELL_MAX_NAME_BYTES)
        return FAIL_AT(lexer, lexer->place, "a name has at most %d letters", PCELL_MAX_NAME_BYTES);
    take(lexer, TOKEN_NAME, length);
    return PCELL_OK;
}

/* Letters count too, so that "2x" is one mistake and not two tokens. */
static bool continues_number(char previous, char letter)
{
    if (letter == '+' || letter == '-')
        return previous == 'e' || previous == 'E';
    return continues_name(letter) || letter == '.';
}

static pcell_status take_number(struct lexer *lexer)
{
    size_t length = 1;
    while (continues_number(letter_at(lexer, length - 1), letter_at(lexer, length)))
        length++;
    const struct span text = take(lexer, TOKEN_NUMBER, length);
    struct token *token = &lexer->token;
    if (!number_parse(text, &token->number))
        return FAIL_AT(lexer, token->place, "'%s' is not a number", span_excerpt(text).text);
    if (!isfinite(token->number))
        return FAIL_AT(lexer, token->place, "'%s' is too large", span_excerpt(text).text);
    return PCELL_OK;
}

static pcell_status refuse_letter(const struct lexer *lexer)
{
    const unsigned char letter = (unsigned char)letter_at(lexer, 0);
    if (letter == '^')
        return FAIL_AT(lexer, lexer->place, "there is no '^': write a * a, or pow(a, b)");
    if (letter > ' ' && letter <= '~')
        return FAIL_AT(lexer, lexer->place, "'%c' has no meaning here", letter);
    return FAIL_AT(lexer, lexer->place,
                   "the byte 0x%02X is not printable ASCII: only a comment may hold it", letter);
}

static pcell_status take_symbol(struct lexer *lexer)
{
    const char *const *symbol = symbols;
    while (*symbol && !span_starts_with(lexer->rest, *symbol))
        symbol++;
    if (!*symbol)
        return refuse_letter(lexer);
    take(lexer, TOKEN_SYMBOL, strlen(*symbol));
    if (token_is(lexer->token, "("))
        lexer->open_parentheses++;
    if (token_is(lexer->token, ")") && lexer->open_parentheses > 0)
        lexer->open_parentheses--;
    return PCELL_OK;
}

pcell_status lexer_advance(struct lexer *lexer)
{
    skip_to_token(lexer);
    const char letter = letter_at(lexer, 0);
    if (lexer->rest.length == 0) {
        take(lexer, TOKEN_TEXT_END, 0);
        return PCELL_OK;
    }
    if (breaks_line(letter)) {
        take(lexer, TOKEN_LINE_END, 0);
        skip_line_break(lexer);
        return PCELL_OK;
    }
    if (is_digit(letter) || (letter == '.' && is_digit(letter_at(lexer, 1))))
        return take_number(lexer);
    return starts_name(letter) ? take_name(lexer) : take_symbol(lexer);
}

pcell_status lexer_begin(struct lexer *lexer, struct span text, const char *name)
{
    *lexer = (struct lexer){.name = name, .rest = without_byte_order_mark(text), .place = {1, 1}};
    if (is_utf16(text))
        return FAIL_AT(lexer, lexer->place, "UTF-16 text is read only from a file; pass UTF-8");
    return lexer_advance(lexer);
}

pcell_status lexer_expect(struct lexer *lexer, const char *symbol)
{
    if (token_is(lexer->token, symbol))
        return lexer_advance(lexer);
    char quoted[8];
    snprintf(quoted, sizeof quoted, "'%s'", symbol);
    return FAIL_EXPECTING(lexer, quoted);
}

pcell_status lexer_take_count(struct lexer *lexer, const char *what, uint64_t *count)
{
    if (!number_parse_count(lexer->token.text, count))
        return FAIL_EXPECTING(lexer, what);
    return lexer_advance(lexer);
}
