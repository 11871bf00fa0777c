/* One line of numbers: how it is cut, how it becomes a record, and what is said when it cannot. */
#ifndef FORMATS_TEXT_ROW_H
#define FORMATS_TEXT_ROW_H

#include "formats/cloud.h"

/* Appends the input's latest line to the cloud, as PLY and PCD write one: a value for each column,
 * with blanks between them and decimal points in them. */
pcell_status text_row_append(const struct input *input, pcell_cloud *cloud, struct span line);

/* Stores one value of a field. False if it is no number, or does not fit. */
bool text_field_parse(struct span cell, const struct column *field, char *to);

/* Describe a line's fault, with its likely cause, and return PCELL_ERROR_FILE. */
pcell_status text_row_fail_count(const struct input *input, struct span line, char separator,
                                 size_t expected);
pcell_status text_row_fail_number(const struct input *input, struct span line, char separator,
                                  struct span cell);

#endif
