/* Printing a number in the fewest digits that read back to its bits, in any locale. */
#ifndef FORMATS_WRITING_DIGITS_H
#define FORMATS_WRITING_DIGITS_H

#include <pointcell/points.h>

enum { MOST_DIGITS = 32 }; /* Signs and marks included. */

/* `value` is in the host's byte order. Returns the end of the text, which is not terminated. */
char *digits_print(char *text, const char *value, pcell_type type);

#endif
