#include "formats/las/plan.h"

#include "formats/las/extra_bytes.h"
#include "formats/las/fields.h"
#include "support/memory.h"

void las_plan_add_slot(struct las_plan *plan, const struct column *column, size_t element,
                       struct packing packing)
{
    const pcell_type type = column->stored_type;
    plan->slots[plan->slot_count++] =
        (struct las_slot){column, column->offset + element * pcell_type_bytes(type), type, packing};
}

pcell_status las_plan_make(struct las_plan *plan, const struct export_job *job)
{
    enum { NEW_RECORDS = 2 }; /* The descriptors of extra bytes, and LASzip's. */
    const struct las_file *old = job->cloud->las;
    /* Each slot fills one value of the new point, and a column may feed several. */
    const size_t most_slots =
        old ? columns_row_values(&job->cloud->columns) : LAS_MOST_FIELDS + LAS_MOST_DESCRIPTORS;
    const size_t most_records = (old ? old->record_count : 0) + NEW_RECORDS;

    *plan = (struct las_plan){0};
    plan->slots = memory_zeroed(most_slots, sizeof *plan->slots);
    plan->file.records = memory_zeroed(most_records, sizeof *plan->file.records);
    plan->file.header = memory_zeroed(old ? old->header_bytes : LAS_1_4_HEADER_BYTES, 1);
    if (!plan->slots || !plan->file.records || !plan->file.header)
        return PCELL_ERROR_MEMORY;
    return old ? las_plan_as_before(plan, job) : las_plan_afresh(plan, job);
}

void las_plan_free(struct las_plan *plan)
{
    memory_free(plan->slots);
    memory_free(plan->descriptors);
    memory_free(plan->file.records);
    memory_free(plan->file.header);
}
