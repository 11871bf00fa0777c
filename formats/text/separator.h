/* Finding what stands between the cells of a table. */
#ifndef FORMATS_SEPARATOR_H
#define FORMATS_SEPARATOR_H

#include "formats/text/sample.h"

/* The one that gives the sample the most numbers. So "1,5 2,5 3,5" is cut at its blanks. */
char separator_of_rows(const struct line_sample *sample);

/* For a line of names, which need not be cut as the rows are. */
char separator_of_names(struct span line);

#endif
