/* What a cell or a line of a table seems to be, before the file's notation is known. */
#ifndef FORMATS_CELLS_H
#define FORMATS_CELLS_H

#include "formats/span.h"

#include <stdint.h>

enum cell_kind {
    CELL_EMPTY,
    CELL_MISSING, /* NA, #N/A and the like. */
    CELL_NUMBER,
    CELL_NUMBER_LIKE, /* It starts as a number does: a slip, or a date. */
    CELL_TEXT
};

/* The kinds that no column of numbers has, as a set of bits. */
enum { CELLS_OF_LABELS = 1 << CELL_NUMBER_LIKE | 1 << CELL_TEXT };

enum cell_kind cell_kind(struct span cell);

/* Whether it is empty, or says that its value is missing. */
bool cell_is_gap(struct span cell);

/* Whether a cell that was cut from `line` stood in quotes. */
static inline bool cell_was_quoted(struct span line, struct span cell)
{
    return cell.start > line.start && cell.start[-1] == '"';
}

/* From this size on, a double no longer holds every whole number. */
#define FIRST_LONG_INTEGER 0x1p53

/* Whether it is digits alone, perhaps after a sign. */
bool cell_is_integer(struct span cell);

/* Whether, at the start of a row, it says that the row sums up the others. */
bool cell_labels_summary(struct span cell);

struct tally {
    size_t width;  /* The cells up to the last that is not empty. */
    size_t filled; /* Those that are not empty. */
    size_t numbers;
    size_t texts;
};

struct tally line_tally(struct span line, char separator);

/* Whether the line starts with # or //, or is a code fence. If so, `comment` is what follows. */
bool line_is_comment(struct span line, struct span *comment);

/* Cuts a comment off the end of a row of numbers. */
struct span line_without_remark(struct span line);

/* Whether it has nothing but separators and quotes, as a spreadsheet saves an empty row. */
bool line_is_empty_row(struct span line);

/* Whether it holds one whole number and no more. */
bool line_is_count(struct span line, char separator, uint64_t *count);

/* Whether its cells are 0, 1, 2 and so on, as pandas heads columns that have no names. */
bool line_counts_columns(struct span line, char separator);

#endif
