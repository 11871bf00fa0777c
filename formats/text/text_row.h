/* One line of numbers: how it is cut, how it becomes a record, and what is said when it cannot. */
#ifndef FORMATS_TEXT_ROW_H
#define FORMATS_TEXT_ROW_H

#include "formats/cloud.h"

/* A semicolon if the line has one, else a comma, else SEPARATOR_BLANKS. */
char text_row_separator(struct span line);

/* The same, but a tab before blanks, since names between tabs may contain spaces. */
char text_header_separator(struct span line);

/* Drops the empty cells with which spreadsheets fill short and empty rows. */
struct span text_row_trim(struct span line);

/* Whether it is a number, or starts as one does and so was probably meant as one. */
bool text_cell_looks_numeric(struct span cell);

/* Whether the line starts with # or //. If so, `comment` is what follows. */
bool text_row_is_comment(struct span line, struct span *comment);

/* Appends the input's latest line to the cloud. It must have a value for each column. */
pcell_status text_row_append(const struct input *input, pcell_cloud *cloud, struct span line,
                             char separator);

/* Describe a line's fault, with its likely cause, and return PCELL_ERROR_FILE. */
pcell_status text_row_fail_count(const struct input *input, struct span line, char separator,
                                 size_t expected);
pcell_status text_row_fail_number(const struct input *input, struct span line, char separator,
                                  struct span cell);

#endif
