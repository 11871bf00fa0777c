/* The columns of XYZ text that doubles cannot hold: names, codes, dates and long integers. */
#ifndef FORMATS_TEXT_COLUMNS_H
#define FORMATS_TEXT_COLUMNS_H

#include "formats/cloud.h"

/* Turns a field of doubles into text, with the numbers of its first `rows`. */
pcell_status text_column_start(pcell_cloud *cloud, struct column *field, size_t rows);

/* Turns each column of text that holds only 64-bit integers into a field of them. */
void text_columns_find_integers(pcell_cloud *cloud);

#endif
