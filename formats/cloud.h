/* A cloud in memory: one packed record for each point, in the host's byte order.
 *
 * A record starts with x, y and z. The three parts of a normal lie side by side too, so both can
 * be handed out as views, and a file of positions alone costs no more than they do. The colour or
 * intensity comes next. A large cloud keeps no more than that, and leaves the rest of each record
 * in its file: records.h shows them whole.
 */
#ifndef FORMATS_CLOUD_H
#define FORMATS_CLOUD_H

#include "formats/columns.h"
#include "formats/file_rows.h"
#include "formats/values.h"

#include <pointcell/files.h>

struct pcell_cloud {
    struct columns columns;
    size_t record_bytes;   /* Of each record in memory. */
    size_t viewed_bytes;   /* Those of them that the public views show. */
    size_t streamed_bytes; /* Of each record, left in `file`. */
    char *records;
    size_t count;
    size_t capacity;
    size_t width; /* Of the image whose pixels the rows are, or 0. */
    pcell_colors colors;
    void *color_copy; /* What `colors` views, if the records' own will not do. */
    char left_out[256];
    char format[48]; /* As pcell_cloud_format() gives it. */
    char coordinate_system[128];
    const char *unit;      /* NULL if the file states none. */
    struct file_rows file; /* Open only while something is left there. */
    struct las_file *las;  /* The header and records of a LAS file, or NULL. */
};

/* Gives each column, once it has its role, a place in the records. Text can hold more digits than
 * the type that it declares, so its positions are always double. */
void cloud_lay_out(pcell_cloud *cloud, bool from_text);

/* Makes room for `capacity` records in all, if there is less. */
pcell_status cloud_reserve(pcell_cloud *cloud, uint64_t capacity);

/* Adds `count` records for the caller to fill, and points `first` at them. */
pcell_status cloud_append(pcell_cloud *cloud, size_t count, char **first);

/* How a field's values lie in the records. */
static inline struct value_layout cloud_layout(const pcell_cloud *cloud, const struct column *field)
{
    return (struct value_layout){field->stored_type, cloud->record_bytes, HOST_IS_BIG_ENDIAN};
}

/* Once the rows are read: sets `colors`, and reorders each packed colour into the bytes red, green,
 * blue and alpha. */
pcell_status cloud_settle_colors(pcell_cloud *cloud);

/* For a cloud that has one colour after each position, and no more: copies them from a checked view
 * of their type, and sets `colors`. */
void cloud_fill_colors(pcell_cloud *cloud, pcell_colors colors);

/* Ends the making of a cloud: after a failure, frees it and leaves NULL. Returns `status`. */
pcell_status cloud_hand_over(pcell_status status, pcell_cloud **cloud);

/* Sets the text of pcell_cloud_format(). */
void cloud_name_format(pcell_cloud *cloud, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds an item to the text of pcell_cloud_left_out(). */
void cloud_note_left_out(pcell_cloud *cloud, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
