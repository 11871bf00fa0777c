/* The columns of XYZ text, from its header if it has one. */
#ifndef FORMATS_XYZ_HEADER_H
#define FORMATS_XYZ_HEADER_H

#include "formats/text/names.h"
#include "formats/text/sheet.h"

struct xyz_header {
    const struct sample_line *line; /* NULL if no heading names all three axes. */
    struct name_line names;
    struct axes axes;
};

struct xyz_header xyz_header_find(const struct sheet *sheet);

/* Declares a field for each column, and gives them their roles. Without a header, the first three
 * are x, y and z, unless the headings cast doubt on that. */
pcell_status xyz_header_declare(const struct sheet *sheet, const struct xyz_header *header,
                                struct columns *columns);

#endif
