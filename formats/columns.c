#include "formats/columns.h"

#include "formats/text_pool.h"
#include "formats/values.h"
#include "support/memory.h"

#include <stdio.h>
#include <string.h>

/* A role's first spelling is the one that we write. */
static const struct spelling {
    enum role role;
    const char *names[3];
} spellings[] = {
    {ROLE_POSITION, {"x", "y", "z"}},
    {ROLE_NORMAL, {"nx", "ny", "nz"}},
    {ROLE_NORMAL, {"normal_x", "normal_y", "normal_z"}},
    {ROLE_NORMAL, {"normalx", "normaly", "normalz"}},
    {ROLE_NORMAL, {"normal x", "normal y", "normal z"}},
    {ROLE_COLOR, {"red", "green", "blue"}},
    {ROLE_COLOR, {"r", "g", "b"}},
    {ROLE_COLOR, {"diffuse_red", "diffuse_green", "diffuse_blue"}},
};

pcell_status columns_add(struct columns *columns, struct span name, pcell_type type)
{
    struct column *items = memory_resize(columns->items, columns->count + 1, sizeof *items);
    if (!items)
        return PCELL_ERROR_MEMORY;
    columns->items = items;

    char numbered[32];
    if (name.length == 0 || name.start[0] == '\0') {
        snprintf(numbered, sizeof numbered, "column_%zu", columns->count + 1);
        name = span_of(numbered);
    }
    char *copy = memory_zeroed(name.length + 1, 1);
    if (!copy)
        return PCELL_ERROR_MEMORY;
    memcpy(copy, name.start, name.length);
    items[columns->count++] = (struct column){.name = copy, .type = type, .count = 1};
    return PCELL_OK;
}

pcell_status columns_add_triple(struct columns *columns, enum role role, pcell_type type)
{
    for (size_t axis = 0; axis < 3; axis++) {
        TRY(columns_add(columns, span_of(role_name(role, axis)), type));
        columns_last(columns)->role = role;
        columns_last(columns)->axis = axis;
    }
    return PCELL_OK;
}

pcell_status columns_declare(struct columns *columns, const struct input *input, struct span name,
                             pcell_type type)
{
    if (columns->count == MOST_VALUES_PER_ROW)
        return FAIL_AT_LINE(input, "there are more than %d columns", MOST_VALUES_PER_ROW);
    return columns_add(columns, name, type);
}

pcell_status column_hold_text(struct column *column)
{
    column->texts = text_pool_create();
    if (!column->texts)
        return PCELL_ERROR_MEMORY;
    column->kind = COLUMN_TEXT;
    column->type = column->stored_type = TEXT_PLACE_TYPE;
    column->count = 1;
    return PCELL_OK;
}

void columns_clear(struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        memory_free(columns->items[i].name);
        text_pool_free(columns->items[i].texts);
    }
    memory_free(columns->items);
    *columns = (struct columns){0};
}

/* Counts the fields of one value that have this name, and points `found` at the first. */
static size_t find_named(const struct columns *columns, const char *name, struct column **found)
{
    size_t matches = 0;
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        if (column->kind == COLUMN_FIELD && column->count == 1 &&
            span_is(span_of(column->name), name)) {
            if (matches == 0)
                *found = column;
            matches++;
        }
    }
    return matches;
}

struct column *columns_find_named(const struct columns *columns, const char *name)
{
    struct column *found = NULL;
    find_named(columns, name, &found);
    return found;
}

static void assign_if_complete(struct columns *columns, const struct spelling *spelling)
{
    struct column *parts[3];
    for (size_t axis = 0; axis < 3; axis++) {
        if (find_named(columns, spelling->names[axis], &parts[axis]) != 1)
            return;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        parts[axis]->role = spelling->role;
        parts[axis]->axis = axis;
    }
}

pcell_status columns_assign_roles(struct columns *columns, const struct input *input)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const char *name = role_name(ROLE_POSITION, axis);
        struct column *found = NULL;
        const size_t matches = find_named(columns, name, &found);
        if (matches == 0)
            return FAIL_IN_FILE(input, "the points have no %s coordinate", name);
        if (matches > 1)
            return FAIL_IN_FILE(input, "%zu fields are named %s", matches, name);
    }
    columns_assign_remaining_roles(columns);
    return PCELL_OK;
}

void columns_assign_remaining_roles(struct columns *columns)
{
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
        if (!columns_find(columns, spellings[i].role, 0))
            assign_if_complete(columns, &spellings[i]);
    }
}

struct column *columns_find(const struct columns *columns, enum role role, size_t axis)
{
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->items[i].role == role && columns->items[i].axis == axis)
            return &columns->items[i];
    }
    return NULL;
}

const struct column *columns_find_intensity(const struct columns *columns)
{
    static const char *const names[] = {"intensity", "scalar_intensity", "reflectivity",
                                        "reflectance", "remission"};
    struct column *found = NULL;
    for (size_t i = 0; i < sizeof names / sizeof names[0] && !found; i++)
        found = columns_find_named(columns, names[i]);
    return found;
}

const char *role_name(enum role role, size_t axis)
{
    const struct spelling *spelling = spellings;
    while (spelling->role != role)
        spelling++;
    return spelling->names[axis];
}

const char *const *role_names_with(struct span name)
{
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            if (span_is(name, spellings[i].names[axis]))
                return spellings[i].names;
        }
    }
    return NULL;
}

size_t column_bytes(const struct column *column)
{
    if (column->kind == COLUMN_LIST)
        return pcell_type_bytes(column->length_type);
    return column->count * pcell_type_bytes(column->type);
}

size_t columns_row_bytes(const struct columns *columns)
{
    size_t bytes = 0;
    for (size_t i = 0; i < columns->count; i++)
        bytes += column_bytes(&columns->items[i]);
    return bytes;
}

size_t columns_row_values(const struct columns *columns)
{
    size_t values = 0;
    for (size_t i = 0; i < columns->count; i++)
        values += columns->items[i].count;
    return values;
}
