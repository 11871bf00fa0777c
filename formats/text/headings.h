/* Telling the titles and headers of a table from its rows. */
#ifndef FORMATS_HEADINGS_H
#define FORMATS_HEADINGS_H

#include "formats/text/sheet.h"

/* How many of the sample's lines come before the first row. It needs only the separator. */
size_t headings_count(const struct sheet *sheet, enum lone_number lone_number);

/* The heading, comments aside, that has a name for each of the rows' cells; or NULL. */
const struct sample_line *headings_find_header(const struct sheet *sheet);

/* For a sheet without a header: refuses it if one of its lines may have been meant as one. */
pcell_status headings_check_no_header(const struct sheet *sheet);

#endif
