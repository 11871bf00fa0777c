/* Reading any row of a sheet into a record, or saying why it cannot be read. */
#ifndef FORMATS_SHEET_ROW_H
#define FORMATS_SHEET_ROW_H

#include "formats/text/sheet.h"

/* For a cloud, whose points may have gaps and text anywhere but in their position. */
struct cell_reviewer {
    /* It sees each cell that a double cannot hold, and may turn the field into text. */
    pcell_status (*review)(void *context, struct column *field, struct span row, struct span cell);
    void *context;
};

/* `columns` are fields of one double, text, or skipped. `reviewer` may be NULL. */
pcell_status sheet_row_parse(const struct sheet *sheet, struct span row,
                             const struct columns *columns, const struct cell_reviewer *reviewer,
                             char *record);

#endif
