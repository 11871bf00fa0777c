#include "formats/residual/names.h"

_Static_assert(MOST_NAMES *AXES <= PCELL_MAX_VARIABLES, "every name can be a vector");

const struct name *names_find(const struct names *names, struct span text)
{
    for (size_t i = 0; i < names->count; i++) {
        if (span_equals(names->items[i].text, text))
            return &names->items[i];
    }
    return NULL;
}

pcell_status names_check_new(const struct names *names, const struct lexer *lexer,
                             struct token token)
{
    const struct excerpt quoted = span_excerpt(token.text);
    const struct name *earlier = names_find(names, token.text);
    if (earlier)
        return FAIL_AT(lexer, token.place, "'%s' is already %s, since line %u", quoted.text,
                       role_in_words(earlier->role), earlier->line);
    if (is_keyword(token.text))
        return FAIL_AT(lexer, token.place, "'%s' is a keyword: choose another name", quoted.text);
    if (names->count == MOST_NAMES)
        return FAIL_AT(lexer, token.place, "there are more than %d names", MOST_NAMES);
    return PCELL_OK;
}

struct name *names_add(struct names *names, struct token token, enum role role)
{
    struct name *name = &names->items[names->count++];
    *name = (struct name){.text = token.text, .line = token.place.line, .role = role};
    return name;
}

const char *role_in_words(enum role role)
{
    static const char *const roles[] = {
        [ROLE_VARIABLE] = "a variable",
        [ROLE_PARAM] = "a param",
        [ROLE_BLOCK] = "a block",
        [ROLE_INPUT] = "an input",
    };
    return roles[role];
}

bool is_keyword(struct span text)
{
    return span_is_among(text, "block else end if input param pi residual");
}

bool find_pair_part(struct span text, pcell_pair_part *part)
{
    static const char *const parts[] = {
        [PCELL_SOURCE_POINT] = "p", [PCELL_SOURCE_NORMAL] = "np", [PCELL_SOURCE_COLOR] = "cp",
        [PCELL_TARGET_POINT] = "q", [PCELL_TARGET_NORMAL] = "nq", [PCELL_TARGET_COLOR] = "cq",
    };
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        if (span_equals(text, span_of(parts[i]))) {
            *part = (pcell_pair_part)i;
            return true;
        }
    }
    return false;
}
