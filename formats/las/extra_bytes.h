/* The bytes that follow a point's standard fields, and the record that describes them. */
#ifndef FORMATS_LAS_EXTRA_BYTES_H
#define FORMATS_LAS_EXTRA_BYTES_H

#include "formats/columns.h"
#include "formats/las/file.h"

enum { LAS_DESCRIPTOR_BYTES = 192, LAS_MOST_DESCRIPTORS = UINT16_MAX / LAS_DESCRIPTOR_BYTES };

/* Adds a column for each descriptor, and one for any bytes that have none. */
pcell_status las_add_extra_columns(const struct source *source, const struct las_file *file,
                                   struct columns *columns);

/* Fills in a zeroed descriptor. */
void las_describe_extra(char *descriptor, const char *name, pcell_type type);

/* A descriptor's name. */
struct span las_extra_name(const char *descriptor);

/* Withdraws a descriptor's claim to know its field's lowest and highest value. */
void las_forget_extra_range(char *descriptor);

#endif
