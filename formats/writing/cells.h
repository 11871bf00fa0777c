/* Text in a cell, which must come back as the same text and never run as a formula. */
#ifndef FORMATS_WRITING_CELLS_H
#define FORMATS_WRITING_CELLS_H

#include <stdbool.h>
#include <stddef.h>

/* What some program or other takes to end a cell, or to quote one. */
#define CELL_PUNCTUATION ",;|\" "

/* Whether a spreadsheet would take `next` for the start of a formula, after these bytes. */
bool cell_would_start_formula(const char *cell, size_t length, char next);

/* The most that cell_print() makes of so many bytes. */
#define CELL_BYTES(length) (2 * (length) + 2)

/* Returns the end of the cell, which is not terminated. */
char *cell_print(char *cell, const char *text, char separator);

#endif
