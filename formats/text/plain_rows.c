#include "formats/text/plain_rows.h"

#include "formats/text/cells.h"
#include "formats/text/decimal.h"
#include "formats/text/text_row.h"
#include "formats/text_pool.h"

#include <math.h>
#include <sys/param.h>

/* Every scan here stops at a line end, and the text ends in one, so none checks a length. Each
 * returns where it stopped, or NULL if the row is not a plain one. */

ALWAYS_INLINE const char *skip_padding(const char *text, char separator)
{
    while (*text == ' ' || (*text == '\t' && separator != '\t'))
        text++;
    return text;
}

ALWAYS_INLINE const char *scan_separator(const char *text, char separator)
{
    if (*text == separator)
        return skip_padding(text + 1, separator);
    const char *next = skip_padding(text, separator);
    if (separator == SEPARATOR_BLANKS)
        return next > text ? next : NULL;
    return *next == separator ? skip_padding(next + 1, separator) : NULL;
}

/* Spreadsheets leave empty cells at the end. */
ALWAYS_INLINE const char *scan_line_end(const char *text, char separator)
{
    while (*text != '\n') {
        if (*text == '\r')
            return text[1] == '\n' ? text + 2 : text + 1;
        if (*text != separator && !is_blank(*text))
            return NULL;
        text++;
    }
    return text + 1;
}

static const char *scan_quoted_cell(const char *text, struct span *cell)
{
    const char *end = text + 1;
    for (; *end != '"'; end++) {
        if (is_line_end(*end))
            return NULL;
    }
    *cell = (struct span){text + 1, (size_t)(end - text) - 1};
    return end + 1;
}

static const char *scan_cell(const char *text, char separator, struct span *cell)
{
    if (*text == '"')
        return scan_quoted_cell(text, cell);
    const char *end = text;
    for (; *end != separator && !is_line_end(*end); end++) {
        if (*end == '#' || (*end == '/' && end[1] == '/'))
            return NULL;
        if (*end == '\t' && separator == SEPARATOR_BLANKS)
            break;
    }
    *cell = (struct span){text, (size_t)(end - text)};
    return end == text && separator == SEPARATOR_BLANKS ? NULL : end;
}

static const char *scan_other_value(const char *text, char separator, const struct column *column,
                                    char *to)
{
    struct span cell;
    const char *end = scan_cell(text, separator, &cell);
    if (!end || column->kind == COLUMN_LIST)
        return NULL;
    if (column->kind == COLUMN_TEXT)
        return text_pool_add_cell(column->texts, span_trim(cell), to) == PCELL_OK ? end : NULL;
    return column->kind == COLUMN_SKIPPED || text_field_parse(cell, column, to) ? end : NULL;
}

/* A row that starts with a label may be a comment, or a total. */
static bool starts_with_plain_label(const char *text, char separator)
{
    struct span label;
    if (!scan_cell(text, separator, &label))
        return false;
    if (label.length > 0 && (label.start[0] == '/' || label.start[0] == '#'))
        return false;
    return !cell_labels_summary(span_trim(label));
}

ALWAYS_INLINE const char *scan_quoted_number(const char *text, char decimal_mark, double *value)
{
    const char *end = decimal_scan(text + 1, decimal_mark, value);
    return end && *end == '"' ? end + 1 : NULL;
}

ALWAYS_INLINE bool is_common_field(const struct column *column)
{
    return column->kind == COLUMN_FIELD && column->role != ROLE_PACKED_COLOR &&
           (type_is_float(column->stored_type) || column->stored_type == PCELL_UINT8);
}

ALWAYS_INLINE bool store_common_value(double value, pcell_type type, char *to)
{
    if (type == PCELL_FLOAT64) {
        memcpy(to, &value, sizeof value);
        return !(fabs(value) >= FIRST_LONG_INTEGER);
    }
    if (type == PCELL_FLOAT32) {
        const float narrow = (float)value;
        memcpy(to, &narrow, sizeof narrow);
        return true;
    }
    if (!(value >= 0 && value <= UINT8_MAX))
        return false;
    const uint8_t byte = (uint8_t)value;
    memcpy(to, &byte, sizeof byte);
    return byte == value;
}

/* A colour is nearly always up to three bare digits, which need no division. */
ALWAYS_INLINE const char *scan_bare_byte(const char *text, char separator, char *to)
{
    const uint64_t letters = load_eight_digits(text);
    const unsigned count = count_leading_digits(letters);
    if (count == 0 || count > 3 || (text[count] != separator && !is_line_end(text[count])))
        return NULL;
    const uint64_t value = join_eight_digits(letters << (64 - 8 * count));
    const uint8_t byte = (uint8_t)value;
    memcpy(to, &byte, sizeof byte);
    return value == byte ? text + count : NULL;
}

ALWAYS_INLINE const char *scan_value(const char *text, struct punctuation punctuation,
                                     const struct column *column, char *to)
{
    if (!is_common_field(column))
        return scan_other_value(text, punctuation.separator, column, to);
    if (column->stored_type == PCELL_UINT8) {
        const char *end = scan_bare_byte(text, punctuation.separator, to);
        if (end)
            return end;
    }
    double value = 0;
    const char *end = *text == '"' ? scan_quoted_number(text, punctuation.decimal_mark, &value)
                                   : decimal_scan(text, punctuation.decimal_mark, &value);
    return store_common_value(value, column->stored_type, to) ? end : NULL;
}

/* The second and later values of a column that has several, as PCD allows. */
static const char *scan_further_values(const char *text, char separator,
                                       const struct column *column, char *to)
{
    for (size_t i = 1; i < column->count && text; i++) {
        to += pcell_type_bytes(column->stored_type);
        text = scan_separator(text, separator);
        if (text)
            text = scan_other_value(text, separator, column, to);
    }
    return text;
}

ALWAYS_INLINE const char *scan_row(const char *text, struct punctuation punctuation,
                                   struct columns columns, char *record)
{
    const char separator = punctuation.separator;
    const struct column *column = columns.items;
    const struct column *last = column + columns.count - 1;
    text = skip_padding(text, separator);

    if (column->kind != COLUMN_FIELD && !starts_with_plain_label(text, separator))
        return NULL;
    for (; text; column++) {
        text = scan_value(text, punctuation, column, record + column->offset);
        if (column->count > 1)
            text = scan_further_values(text, separator, column, record + column->offset);
        if (!text)
            break;
        if (column == last)
            return scan_line_end(text, separator);
        text = scan_separator(text, separator);
    }
    return NULL;
}

/* Where the records go: up to `room` of them, from `next` on. */
struct destination {
    char *next;
    size_t record_bytes;
    size_t room;
};

static size_t take_rows(struct input *input, struct punctuation punctuation, struct columns columns,
                        struct destination to)
{
    const struct span held = input->waiting;
    if (held.length <= DECIMAL_OVERREAD || punctuation.separator == punctuation.decimal_mark)
        return 0;
    const struct span lines =
        span_whole_lines((struct span){held.start, held.length - DECIMAL_OVERREAD});

    const char *text = lines.start;
    size_t rows = 0;
    for (; rows < to.room && text < lines.start + lines.length; rows++) {
        const char *next = scan_row(text, punctuation, columns, to.next);
        if (!next)
            break;
        text = next;
        to.next += to.record_bytes;
    }
    input_consume(input, (size_t)(text - held.start));
    input->line += rows;
    return rows;
}

/* A value takes two bytes at least, with what follows it. */
static size_t most_rows_held(const struct input *input, const struct columns *columns)
{
    enum { LARGEST_BATCH = 4096 };
    return MIN(input->waiting.length / (2 * columns->count), LARGEST_BATCH);
}

pcell_status plain_rows_to_cloud(struct input *input, struct punctuation punctuation,
                                 pcell_cloud *cloud, uint64_t most)
{
    struct destination to = {.record_bytes = cloud->record_bytes};
    to.room = (size_t)MIN(most, most_rows_held(input, &cloud->columns));
    if (to.room == 0)
        return PCELL_OK;
    TRY(cloud_append(cloud, to.room, &to.next));
    cloud->count -= to.room - take_rows(input, punctuation, cloud->columns, to);
    return PCELL_OK;
}

pcell_status plain_rows_to_array(struct input *input, struct punctuation punctuation,
                                 const struct columns *columns, pcell_array *array)
{
    struct destination to = {.record_bytes = array->dimensions * sizeof(double)};
    to.room = most_rows_held(input, columns);
    TRY(array_append(array, to.room * array->dimensions, &to.next));
    array->rows += take_rows(input, punctuation, *columns, to);
    array->values = array->rows * array->dimensions;
    return PCELL_OK;
}
