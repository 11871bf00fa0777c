#include "formats/text_pool.h"

#include "support/memory.h"

#include <string.h>
#include <sys/param.h>

struct text_pool *text_pool_create(void)
{
    struct text_pool *pool = memory_zeroed(1, sizeof *pool);
    if (pool)
        pool->bytes.type = PCELL_UINT8;
    return pool;
}

void text_pool_free(struct text_pool *pool)
{
    if (pool)
        memory_free(pool->bytes.data);
    memory_free(pool);
}

static pcell_status add(struct text_pool *pool, struct span text, bool has_doubled_quotes,
                        char *place)
{
    const uint64_t offset = pool->bytes.values;
    char *copy = NULL;
    TRY(array_append(&pool->bytes, text.length + 1, &copy));
    memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';

    /* A NUL would end the value early. */
    for (size_t i = strlen(copy); i < text.length; i += strlen(copy + i))
        copy[i] = '_';
    const size_t length = has_doubled_quotes ? undouble_quotes(copy) : text.length;
    pool->longest = MAX(pool->longest, length);
    memcpy(place, &offset, sizeof offset);
    return PCELL_OK;
}

pcell_status text_pool_add(struct text_pool *pool, struct span text, char *place)
{
    return add(pool, text, false, place);
}

pcell_status text_pool_add_cell(struct text_pool *pool, struct span cell, char *place)
{
    return add(pool, cell, true, place);
}

const char *text_pool_at(const struct text_pool *pool, const char *place)
{
    uint64_t offset = 0;
    memcpy(&offset, place, sizeof offset);
    return pool->bytes.data + offset;
}
