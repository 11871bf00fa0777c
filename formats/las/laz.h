/* LAZ is LAS with its points compressed. LASzip does that, and nothing else: the header and the
 * records are read and written as those of LAS are. */
#ifndef FORMATS_LAS_LAZ_H
#define FORMATS_LAS_LAZ_H

#include "formats/file_rows.h"
#include "formats/las/file.h"

/* The points start with the position of the table of their chunks, which follows them. */
enum { LAZ_POINTER_BYTES = 8 };

/* Checks what can be known without expanding the points. `has_more_points` tells of chunks that the
 * header's count does not reach. */
pcell_status laz_check_chunks(const struct source *source, const struct las_file *file,
                              bool *has_more_points);

/* In a build without LASzip, the calls below fail with a message that says how to get it. */

/* The `expand` of a LAZ file's rows. */
pcell_status laz_expand(const struct file_rows *rows, file_visitor *visit, void *context);

/* Shows rows to a visitor, until it fails. */
typedef pcell_status laz_producer(void *producer, file_visitor *visit, void *context);

/* Makes a LAZ file in the empty `scratch`, of which only LASzip's record and the points count. */
pcell_status laz_compress(struct source *scratch, unsigned point_format, size_t row_bytes,
                          laz_producer *produce, void *producer);

#endif
