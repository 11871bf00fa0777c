/* Reading XYZ text: a point on each line, perhaps after a header and a PTS count. */
#include "formats/formats.h"
#include "formats/text/plain_rows.h"
#include "formats/text/sheet_row.h"
#include "formats/text/text_columns.h"
#include "formats/text/xyz_columns.h"
#include "formats/text/xyz_header.h"
#include "support/memory.h"

#include <inttypes.h>
#include <string.h>

struct reader {
    struct sheet sheet;
    pcell_cloud *cloud;
    bool has_header;
    bool is_counted;
    uint64_t rows_due; /* What is left of the latest count line's claim. */
};

static pcell_status find_text_columns(struct reader *reader)
{
    struct columns *columns = &reader->cloud->columns;
    unsigned *kinds = memory_zeroed(columns->count, sizeof *kinds);
    if (!kinds)
        return PCELL_ERROR_MEMORY;
    sheet_survey_columns(&reader->sheet, kinds, columns->count);
    pcell_status status = PCELL_OK;
    for (size_t i = 0; i < columns->count && status == PCELL_OK; i++) {
        if (columns->items[i].role == ROLE_NONE && (kinds[i] & CELLS_OF_LABELS))
            status = column_hold_text(&columns->items[i]);
    }
    memory_free(kinds);
    return status;
}

/* Notes may begin anywhere, and point 1000 may be followed by 1000A. But without a header to vouch
 * for the column, that is more likely a damaged number. So is "1,5" among decimal points. */
static pcell_status review_cell(void *context, struct column *field, struct span row,
                                struct span cell)
{
    const struct reader *reader = context;
    const enum cell_kind kind = cell_kind(cell);
    const bool may_be_label =
        kind == CELL_NUMBER_LIKE || (kind == CELL_NUMBER && cell_was_quoted(row, cell));
    const bool is_label = kind == CELL_TEXT || (may_be_label && reader->has_header);
    if (field->role != ROLE_NONE || !(is_label || cell_is_integer(cell)))
        return PCELL_OK;
    return text_column_start(reader->cloud, field, reader->cloud->count - 1);
}

/* PTS puts a count before each scan's points. */
static bool take_count(struct reader *reader, struct span line)
{
    if (!line_is_count(line, reader->sheet.separator, &reader->rows_due))
        return false;
    reader->is_counted = true;
    return true;
}

static pcell_status take_row(struct reader *reader, struct span row)
{
    if (reader->is_counted && reader->rows_due == 0) {
        if (take_count(reader, row))
            return PCELL_OK;
        return FAIL_AT_LINE(reader->sheet.input, "there are more points than the count line says");
    }
    reader->rows_due -= reader->is_counted;
    char *record = NULL;
    TRY(cloud_append(reader->cloud, 1, &record));
    const struct cell_reviewer reviewer = {review_cell, reader};
    return sheet_row_parse(&reader->sheet, row, &reader->cloud->columns, &reviewer, record);
}

static pcell_status take_plain_rows(struct reader *reader)
{
    const struct sheet *sheet = &reader->sheet;
    const struct punctuation punctuation = {sheet->separator, sheet->notation.decimal_mark};
    const size_t before = reader->cloud->count;
    TRY(plain_rows_to_cloud(sheet->input, punctuation, reader->cloud,
                            reader->is_counted ? reader->rows_due : UINT64_MAX));
    if (reader->is_counted)
        reader->rows_due -= reader->cloud->count - before;
    return PCELL_OK;
}

static pcell_status take_rows(struct reader *reader)
{
    for (;;) {
        struct span row;
        TRY(take_plain_rows(reader));
        TRY(sheet_next_row(&reader->sheet, &row));
        if (row.length == 0)
            break;
        TRY(take_row(reader, row));
    }
    if (reader->rows_due > 0)
        return FAIL_IN_FILE(reader->sheet.input,
                            "it is truncated: it holds %zu points, and its count line claims "
                            "%" PRIu64 " more",
                            reader->cloud->count, reader->rows_due);
    return PCELL_OK;
}

static void find_count(struct reader *reader)
{
    for (size_t i = 0; i < reader->sheet.headings; i++) {
        const struct sample_line *line = &reader->sheet.sample.lines[i];
        if (!line->is_comment)
            take_count(reader, line->text);
    }
}

/* A cloud that need not grow is read faster. A value takes a digit, and something after it. */
static pcell_status reserve_counted_rows(const struct reader *reader)
{
    const struct input *input = reader->sheet.input;
    const uint64_t bytes = input_bytes_left(input);
    if (!input->size_known)
        return PCELL_OK;
    if (reader->rows_due > bytes / strlen("0 0 0"))
        return FAIL_IN_FILE(input,
                            "it is truncated: its count line claims %" PRIu64 " points, but only "
                            "%" PRIu64 " bytes follow",
                            reader->rows_due, bytes);
    const bool may_fit = reader->rows_due <= bytes / (2 * reader->cloud->columns.count);
    return may_fit ? cloud_reserve(reader->cloud, reader->rows_due) : PCELL_OK;
}

pcell_status xyz_read(struct input *input, pcell_cloud *cloud)
{
    struct reader reader = {.cloud = cloud};
    cloud_name_format(cloud, "XYZ text");
    TRY(sheet_open(&reader.sheet, input, LONE_NUMBER_IS_COUNT));
    const struct xyz_header header = xyz_header_find(&reader.sheet);
    reader.has_header = header.line != NULL;
    find_count(&reader);
    if (!sheet_has_rows(&reader.sheet) && !reader.has_header && !reader.is_counted)
        return FAIL_IN_FILE(input, "it holds no points");

    TRY(xyz_header_declare(&reader.sheet, &header, &cloud->columns));
    TRY(find_text_columns(&reader));
    cloud_lay_out(cloud, true);
    TRY(reserve_counted_rows(&reader));
    TRY(take_rows(&reader));
    if (cloud->count == 0)
        return PCELL_OK;
    if (!reader.has_header)
        TRY(xyz_name_columns(input, cloud));
    xyz_narrow_colors(cloud);
    text_columns_find_integers(cloud);
    return PCELL_OK;
}

/* A table of features may well have columns e, n and h, or x, y, width and height. */
bool xyz_has_header(struct input preview)
{
    struct sheet sheet;
    if (sheet_open(&sheet, &preview, LONE_NUMBER_IS_COUNT) != PCELL_OK)
        return false;
    const struct xyz_header header = xyz_header_find(&sheet);
    const enum naming x = header.axes.of[0].naming;
    const enum naming z = header.axes.of[2].naming;
    return header.line && (x == NAMED_BY_WORD || z >= NAMED_WITH_LETTER);
}
