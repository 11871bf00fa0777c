/* Arrays as tables of numbers: the rows that libpointcell reads, and the outputs for its answers.
 * `name` is for messages. */
#ifndef COMPAT_FEATURES_TABLES_H
#define COMPAT_FEATURES_TABLES_H

#include "compat/cv/arrays.h"

#include <pointcell/vectors.h>

/* Takes an array with its channels as columns. */
CVStatus take_table(const CvArr *array, const char *name, struct grid *table);

/* Takes a single row or column, as a column. */
CVStatus take_column(const CvArr *array, const char *name, struct grid *column);

/* Takes a 32F or 64F matrix of `side` x `side`. */
CVStatus take_square(const CvArr *array, const char *name, size_t side, struct grid *square);

CVStatus check_is_real(const struct grid *grid, const char *name);
CVStatus check_depth(const struct grid *grid, const char *name, int depth);
CVStatus check_shape(const struct grid *table, const char *name, size_t rows, size_t cols);

/* Views the rows of a table of 8U, 32F or 64F, or of 32S as unsigned words. */
pcell_vectors table_vectors(const struct grid *table);

#endif
