/* Which notation a sheet's numbers are in, and what is said of one that is in another. */
#ifndef FORMATS_SHEET_NOTATION_H
#define FORMATS_SHEET_NOTATION_H

#include "formats/text/sheet.h"

/* The last step of sheet_open(). */
pcell_status sheet_settle_notation(struct sheet *sheet);

/* Says why a cell of the latest row is no number in the sheet's notation. */
pcell_status sheet_fail_number(const struct sheet *sheet, struct span row, struct span cell);

/* For a cell of the latest row, in a file where nan cannot stand for a missing number. */
pcell_status sheet_parse_finite(const struct sheet *sheet, struct span row, struct span cell,
                                double *value);

#endif
