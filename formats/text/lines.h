/* The lines of a file that is text throughout, as editors and spreadsheets end them. */
#ifndef FORMATS_LINES_H
#define FORMATS_LINES_H

#include "formats/input.h"

/* As input_line(), but LF, CRLF and CR may be mixed, a quoted cell may hold line breaks, and
 * nothing is trimmed, since tabs at either end may be empty cells. */
pcell_status text_line(struct input *input, struct span *line);

#endif
