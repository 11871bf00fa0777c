/* WKT is a tree of nodes, each KEYWORD["name", value, ..., child, ...]. */
#include "formats/las/wkt.h"

#include "formats/text/number.h"

#include <string.h>

static bool is_mark(char letter)
{
    return letter == '[' || letter == ']' || letter == '(' || letter == ')' || letter == '"';
}

static bool is_separator(char letter)
{
    return letter == ',' || (unsigned char)letter <= ' ';
}

/* Takes a bracket, a word, or quoted text with its opening quote. It is empty at the end. */
static struct span next_token(struct span *rest)
{
    while (rest->length > 0 && is_separator(rest->start[0]))
        *rest = span_after(*rest, 1);
    struct span token = {rest->start, rest->length > 0 ? 1 : 0};
    if (span_starts_with(token, "\"")) {
        const char *quote = memchr(rest->start + 1, '"', rest->length - 1);
        token.length = quote ? (size_t)(quote - rest->start) : rest->length;
        *rest = span_after(*rest, quote ? token.length + 1 : token.length);
        return token;
    }
    while (token.length < rest->length && !is_mark(token.start[0]) &&
           !is_mark(token.start[token.length]) && !is_separator(token.start[token.length]))
        token.length++;
    *rest = span_after(*rest, token.length);
    return token;
}

/* Passes over the brackets that follow a keyword. */
static void skip_node(struct span *rest)
{
    size_t depth = 0;
    do {
        const struct span token = next_token(rest);
        if (span_is(token, "[") || span_is(token, "("))
            depth++;
        else if (depth > 0 && (span_is(token, "]") || span_is(token, ")")))
            depth--;
    } while (depth > 0 && rest->length > 0);
}

static bool is_one_of(struct span word, const char *const *keywords)
{
    for (; *keywords; keywords++) {
        if (span_is(word, *keywords))
            return true;
    }
    return false;
}

static struct span first_name(struct span rest)
{
    while (rest.length > 0) {
        const struct span token = next_token(&rest);
        if (span_starts_with(token, "\""))
            return span_after(token, 1);
    }
    return rest;
}

static double read_factor(struct span rest)
{
    next_token(&rest); /* The bracket. */
    next_token(&rest); /* The unit's name. */
    double factor = 0;
    return number_parse(next_token(&rest), &factor) ? factor : 0;
}

/* It is the first unit outside the nodes that have units of their own. */
static double horizontal_unit(struct span rest)
{
    static const char *const unit_nodes[] = {"UNIT", "LENGTHUNIT", "ANGLEUNIT", NULL};
    static const char *const other_nodes[] = {"BASEGEOGCRS", "BASEGEODCRS", "CONVERSION", "DATUM",
                                              "ENSEMBLE",    "PRIMEM",      "VERT_CS",    "VERTCS",
                                              "VERTCRS",     NULL};
    bool is_projected = false;
    while (rest.length > 0) {
        const struct span word = next_token(&rest);
        if (is_one_of(word, unit_nodes))
            return read_factor(rest);
        if (span_is(word, "PROJCS"))
            is_projected = true;
        else if (is_one_of(word, other_nodes) || (is_projected && span_is(word, "GEOGCS")))
            skip_node(&rest);
    }
    return 0;
}

struct wkt_summary wkt_summarise(struct span text)
{
    return (struct wkt_summary){first_name(text), horizontal_unit(text)};
}
