/* Decoding rows of typed columns, from text or binary, into a cloud that has been laid out. */
#ifndef FORMATS_ROWS_H
#define FORMATS_ROWS_H

#include "formats/cloud.h"

enum encoding { ENCODING_TEXT, ENCODING_LITTLE_ENDIAN, ENCODING_BIG_ENDIAN };

/* Reads the `rows` that a header claims into an empty cloud, after checking that the file can hold
 * them. Of binary rows with one length, it takes only the input's part. */
pcell_status rows_read(struct input *input, pcell_cloud *cloud, uint64_t rows,
                       enum encoding encoding);

/* Passes over rows of other columns than the cloud's. */
pcell_status rows_skip(struct input *input, const struct columns *columns, uint64_t rows,
                       enum encoding encoding);

/* Checks that no text follows the rows that a header claims. */
pcell_status rows_expect_end(struct input *input);

/* Decodes one binary column into `rows` records. `stride` leads from one row to the next. */
void rows_decode_column(const pcell_cloud *cloud, char *records, const struct column *column,
                        const char *from, size_t stride, bool big_endian, size_t rows);

#endif
