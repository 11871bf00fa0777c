/* A table in text, as people and spreadsheets save one: headings, and then rows of cells.
 *
 * Clouds, arrays, transforms and intrinsics are all read through this. */
#ifndef FORMATS_SHEET_H
#define FORMATS_SHEET_H

#include "formats/columns.h"
#include "formats/text/cells.h"
#include "formats/text/notation.h"
#include "formats/text/sample.h"

struct sheet {
    struct input *input;
    char separator;
    struct notation notation;
    size_t margin;       /* The empty columns to the left of everything. */
    size_t width;        /* The cells of a row, after the margin. */
    size_t padded_width; /* With the empty cells that end the first row. */

    /* These last only until a row is read. */
    struct line_sample sample; /* Its lines have lost the margin. */
    size_t headings;           /* The lines before the first row: titles, headers and comments. */
};

/* Whether a whole number alone on a line is a heading, as in PTS, or a row. */
enum lone_number { LONE_NUMBER_IS_ROW, LONE_NUMBER_IS_COUNT };

/* Works out the layout, and leaves the input at the first row. */
pcell_status sheet_open(struct sheet *sheet, struct input *input, enum lone_number lone_number);

static inline bool sheet_has_rows(const struct sheet *sheet)
{
    return sheet->headings < sheet->sample.count;
}

/* Whether a header of so many names fits the rows, whose last columns may be empty throughout. */
static inline bool sheet_fits_names(const struct sheet *sheet, size_t names)
{
    return names >= sheet->width && (names == sheet->width || names <= sheet->padded_width);
}

/* Sets, for each of the first `count` columns, the bit 1 << kind for each kind of cell that the
 * sample's rows have there. */
void sheet_survey_columns(const struct sheet *sheet, unsigned *kinds, size_t count);

/* Consumes the next line that is no comment or empty row. At the end of the file it is empty. */
pcell_status sheet_next_row(const struct sheet *sheet, struct span *row);

/* As FAIL_AT_LINE, for one of the sample's lines. */
#define FAIL_AT_SAMPLE(sheet, sample_line, ...)                                                    \
    ((sheet)->input->line = (sample_line)->number, FAIL_AT_LINE((sheet)->input, __VA_ARGS__))

#endif
