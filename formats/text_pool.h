/* The values of a column of text, such as points' names. A record holds only where its value is. */
#ifndef FORMATS_TEXT_POOL_H
#define FORMATS_TEXT_POOL_H

#include "formats/array.h"

/* The type of that place. It is as wide as a double, so numbers can become text where they lie. */
#define TEXT_PLACE_TYPE PCELL_UINT64

struct text_pool {
    pcell_array bytes; /* Each value, and a NUL after it. */
    size_t longest;    /* In bytes. */
};

/* NULL if there is no memory. */
struct text_pool *text_pool_create(void);
void text_pool_free(struct text_pool *pool);

/* Adds a value, and stores at `place` where it is. */
pcell_status text_pool_add(struct text_pool *pool, struct span text, char *place);

/* The same for a cell, in which a quote is written twice. */
pcell_status text_pool_add_cell(struct text_pool *pool, struct span cell, char *place);

/* It lasts until the next value is added. */
const char *text_pool_at(const struct text_pool *pool, const char *place);

#endif
