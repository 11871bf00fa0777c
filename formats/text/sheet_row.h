/* Reading any row of a sheet into a record of doubles, or saying why it cannot be read. */
#ifndef FORMATS_SHEET_ROW_H
#define FORMATS_SHEET_ROW_H

#include "formats/text/sheet.h"

/* What becomes of a cell with no number in a field that may do without one. */
struct gap_filler {
    /* True if it has dealt with the cell; the value is then NaN. */
    bool (*accepts)(void *context, struct column *field, struct span cell);
    void *context;
};

/* `columns` are fields of one double, or skipped. `gaps` may be NULL. */
pcell_status sheet_row_parse(const struct sheet *sheet, struct span row,
                             const struct columns *columns, const struct gap_filler *gaps,
                             char *record);

#endif
