/* Reading XYZ text: a point on each line, perhaps after a header and a PTS count. */
#include "formats/formats.h"
#include "formats/text/plain_rows.h"
#include "formats/text/sheet_row.h"
#include "formats/text/xyz_columns.h"
#include "formats/text/xyz_header.h"
#include "support/memory.h"

#include <inttypes.h>

struct reader {
    struct sheet sheet;
    pcell_cloud *cloud;
    bool is_counted;
    uint64_t rows_due; /* What is left of the latest count line's claim. */
};

/* Labels and dates are no reason to refuse a file, but a cloud holds only numbers. */
static void leave_out_text(pcell_cloud *cloud, struct column *column)
{
    column->kind = COLUMN_SKIPPED;
    cloud_note_left_out(cloud, "the text in '%s'", span_excerpt(span_of(column->name)).text);
}

static pcell_status find_text_columns(struct reader *reader)
{
    struct columns *columns = &reader->cloud->columns;
    unsigned *kinds = memory_zeroed(columns->count, sizeof *kinds);
    if (!kinds)
        return PCELL_ERROR_MEMORY;
    sheet_survey_columns(&reader->sheet, kinds, columns->count);
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->items[i].role == ROLE_NONE && (kinds[i] & CELLS_OF_LABELS))
            leave_out_text(reader->cloud, &columns->items[i]);
    }
    memory_free(kinds);
    return PCELL_OK;
}

/* A point may lack any value but its position, and a column of notes may begin anywhere. */
static bool accepts_gap(void *cloud, struct column *field, struct span cell)
{
    const enum cell_kind kind = cell_kind(cell);
    if (kind == CELL_TEXT && field->role == ROLE_NONE) {
        leave_out_text(cloud, field);
        return true;
    }
    return field->role != ROLE_POSITION && (kind == CELL_EMPTY || kind == CELL_MISSING);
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
    const struct gap_filler gaps = {accepts_gap, reader->cloud};
    return sheet_row_parse(&reader->sheet, row, &reader->cloud->columns, &gaps, record);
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

pcell_status xyz_read(struct input *input, pcell_cloud *cloud)
{
    struct reader reader = {.cloud = cloud};
    cloud_name_format(cloud, "XYZ text");
    TRY(sheet_open(&reader.sheet, input, LONE_NUMBER_IS_COUNT));
    const struct xyz_header header = xyz_header_find(&reader.sheet);
    const bool has_header = header.line != NULL;
    find_count(&reader);
    if (!sheet_has_rows(&reader.sheet) && !has_header && !reader.is_counted)
        return FAIL_IN_FILE(input, "it holds no points");

    TRY(xyz_header_declare(&reader.sheet, &header, &cloud->columns));
    TRY(find_text_columns(&reader));
    cloud_lay_out(cloud, true);
    TRY(take_rows(&reader));
    if (cloud->count == 0)
        return PCELL_OK;
    if (!has_header)
        TRY(xyz_name_columns(input, cloud));
    xyz_narrow_colors(cloud);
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
