/* Everything that is decided about a LAS file before its first point is written. */
#ifndef FORMATS_LAS_PLAN_H
#define FORMATS_LAS_PLAN_H

#include "formats/export.h"
#include "formats/las/file.h"

/* One value on its way from a record, or from a turned normal, into a point. */
struct las_slot {
    const struct column *column;
    size_t offset;
    pcell_type type;
    struct packing packing;
};

struct las_plan {
    struct las_file file; /* It owns its header and its list of records, but not their data. */
    char *descriptors;    /* The data of the record of extra bytes, if that is new. */
    struct packing axes[3];
    struct las_slot *slots;
    size_t slot_count;
    uint8_t single_return; /* Bits to set in each point, where the cloud tells of no returns. */
};

/* Whether or not it succeeds, las_plan_free() must follow. */
pcell_status las_plan_make(struct las_plan *plan, const struct export_job *job);
void las_plan_free(struct las_plan *plan);

/* The two halves of las_plan_make(), which has made room in the plan: for a cloud from LAS, and for
 * any other. */
pcell_status las_plan_as_before(struct las_plan *plan, const struct export_job *job);
pcell_status las_plan_afresh(struct las_plan *plan, const struct export_job *job);

/* Sends one of a column's values to `packing`. */
void las_plan_add_slot(struct las_plan *plan, const struct column *column, size_t element,
                       struct packing packing);

#endif
