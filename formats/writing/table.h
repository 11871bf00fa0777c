/* Writing a table of fields: a header that is the format's own, then the rows. */
#ifndef FORMATS_WRITING_TABLE_H
#define FORMATS_WRITING_TABLE_H

#include "formats/output.h"
#include "formats/writing/fields.h"

typedef pcell_status header_writer(struct output *output, const struct fields *fields);

/* The separator that asks for packed little-endian rows in place of text. */
#define BINARY_ROWS '\0'

pcell_status table_write(struct output *output, const struct export_job *job,
                         const struct dialect *dialect, header_writer *write_header,
                         char separator);

#endif
