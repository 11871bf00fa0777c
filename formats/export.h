/* What every writer of clouds is given: the chosen rows, moved, a batch at a time. */
#ifndef FORMATS_EXPORT_H
#define FORMATS_EXPORT_H

#include "formats/cloud.h"

struct export_job {
    const pcell_cloud *cloud;
    pcell_write_options options;
    pcell_write_report *report;

    size_t count;        /* Of the rows to write. */
    size_t finite_count; /* Of those whose position is finite. */
    double lowest[3];    /* Their bounds, once moved. */
    double highest[3];
    pcell_type position_type; /* The narrowest that loses nothing that matters. */
    pcell_type rounding_type; /* The same, where even unmoved positions will be rounded. */
    bool has_normals;
    pcell_type normal_type;
};

struct export_batch {
    size_t count;
    const double (*positions)[3];
    const double (*normals)[3]; /* NULL if there are none. */
    const char *records;        /* The attributes lie here, each at its column's offset. */
    size_t stride;
    const size_t *rows; /* Where each stands in the cloud, and so in its view of colours. */
};

/* Checks the options, and fills in the rest of a job that has its cloud, options and report. This
 * and all that follows runs in the library's float mode. */
pcell_status export_prepare(struct export_job *job);

typedef pcell_status export_visitor(void *context, const struct export_batch *batch);

/* Shows the rows in order, until the visitor fails. Each call may read the cloud's file again. */
pcell_status export_visit(const struct export_job *job, export_visitor *visit, void *context);

/* Adds an item to the report, such as "the field 'gps_time'". */
void export_note_left_out(const struct export_job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void export_note_text_left_out(const struct export_job *job, const struct column *column);

#endif
