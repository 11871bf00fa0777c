#include "formats/text/text_columns.h"

#include "formats/text_pool.h"
#include "formats/writing/digits.h"

#include <math.h>

static char *value_place(const pcell_cloud *cloud, size_t row, const struct column *column)
{
    return cloud->records + row * cloud->record_bytes + column->offset;
}

/* A gap stays empty. */
static struct span spell_double(char text[MOST_DIGITS], const char *place)
{
    const bool is_gap = isnan(value_load(place, PCELL_FLOAT64, HOST_IS_BIG_ENDIAN));
    const char *end = is_gap ? text : digits_print(text, place, PCELL_FLOAT64);
    return (struct span){text, (size_t)(end - text)};
}

pcell_status text_column_start(pcell_cloud *cloud, struct column *field, size_t rows)
{
    TRY(column_hold_text(field));
    for (size_t row = 0; row < rows; row++) {
        char text[MOST_DIGITS];
        char *place = value_place(cloud, row, field);
        TRY(text_pool_add(field->texts, spell_double(text, place), place));
    }
    return PCELL_OK;
}

static struct span text_at(const pcell_cloud *cloud, size_t row, const struct column *column)
{
    return span_of(text_pool_at(column->texts, value_place(cloud, row, column)));
}

static bool holds_integers(const pcell_cloud *cloud, const struct column *column, pcell_type type)
{
    for (size_t row = 0; row < cloud->count; row++) {
        char integer[sizeof(int64_t)];
        if (!value_parse_long_integer(text_at(cloud, row, column), type, integer))
            return false;
    }
    return true;
}

static void convert_if_integers(pcell_cloud *cloud, struct column *column, pcell_type type)
{
    if (column->kind != COLUMN_TEXT || !holds_integers(cloud, column, type))
        return;
    for (size_t row = 0; row < cloud->count; row++)
        value_parse_long_integer(text_at(cloud, row, column), type,
                                 value_place(cloud, row, column));
    text_pool_free(column->texts);
    column->texts = NULL;
    column->kind = COLUMN_FIELD;
    column->type = column->stored_type = type;
}

void text_columns_find_integers(pcell_cloud *cloud)
{
    for (size_t i = 0; i < cloud->columns.count; i++) {
        convert_if_integers(cloud, &cloud->columns.items[i], PCELL_INT64);
        convert_if_integers(cloud, &cloud->columns.items[i], PCELL_UINT64);
    }
}
