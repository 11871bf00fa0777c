/* The names that a residual's text has given. None but a param's is passed on to the graph. */
#ifndef FORMATS_RESIDUAL_NAMES_H
#define FORMATS_RESIDUAL_NAMES_H

#include "formats/residual/lexer.h"
#include "formats/residual/value.h"

enum { MOST_NAMES = 1024 };

enum role { ROLE_VARIABLE, ROLE_PARAM, ROLE_BLOCK, ROLE_INPUT };

struct name {
    struct span text;
    unsigned line; /* Where it was given. */
    enum role role;

    struct value value; /* Of a variable or a param. */
    unsigned position;  /* A block's number, or the index of an input's first element. */
    unsigned size;      /* Of a block or an input. */
};

struct names {
    size_t count;
    struct name items[MOST_NAMES];
};

/* NULL if it has not been given. */
const struct name *names_find(const struct names *names, struct span text);

/* Fails unless the token is a name that can be added. */
pcell_status names_check_new(const struct names *names, const struct lexer *lexer,
                             struct token token);

/* Only after names_check_new(). The caller fills in the rest. */
struct name *names_add(struct names *names, struct token token, enum role role);

/* "a param", say. */
const char *role_in_words(enum role role);

bool is_keyword(struct span text);

/* False unless `text` is p, q or another vector of an ICP pair. */
bool find_pair_part(struct span text, pcell_pair_part *part);

#endif
