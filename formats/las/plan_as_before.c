/* From LAS to LAS, only what would be false afterwards changes. */
#include "formats/las/extra_bytes.h"
#include "formats/las/grid.h"
#include "formats/las/plan.h"
#include "formats/writing/motion.h"
#include "support/memory.h"

static void keep_header(struct las_file *file, const struct las_file *old)
{
    struct las_file copy = *old;
    copy.header = memcpy(file->header, old->header, old->header_bytes);
    copy.records = file->records;
    copy.record_count = 0;
    *file = copy;
}

static void keep_fields(struct las_plan *plan, const struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        const struct column *column = &columns->items[i];
        struct packing packing = column->packing;
        if (column->role == ROLE_POSITION) {
            plan->axes[column->axis] = packing;
            continue;
        }
        for (size_t element = 0; element < column->count; element++) {
            las_plan_add_slot(plan, column, element, packing);
            packing.position += pcell_type_bytes(packing.type);
        }
    }
}

static pcell_status forget_range_of_normals(struct las_plan *plan, const struct columns *columns,
                                            struct las_record *record)
{
    plan->descriptors = memory_resize(NULL, (size_t)record->length, 1);
    if (!plan->descriptors)
        return PCELL_ERROR_MEMORY;
    record->data = memcpy(plan->descriptors, record->data, (size_t)record->length);
    for (size_t i = 0; i < record->length / LAS_DESCRIPTOR_BYTES; i++) {
        char *descriptor = record->data + i * LAS_DESCRIPTOR_BYTES;
        for (size_t axis = 0; axis < 3; axis++) {
            const struct column *part = columns_find(columns, ROLE_NORMAL, axis);
            if (span_equals(las_extra_name(descriptor), span_of(part->name)))
                las_forget_extra_range(descriptor);
        }
    }
    return PCELL_OK;
}

static bool goes_stale(enum las_record_kind kind, bool is_moved)
{
    return kind == LAS_RECORD_LASZIP || kind == LAS_RECORD_INDEX ||
           (kind == LAS_RECORD_TILE && is_moved);
}

static pcell_status keep_records(struct las_plan *plan, const struct export_job *job, bool is_moved)
{
    const struct las_file *old = job->cloud->las;
    const struct las_record *descriptors = las_find_record(old, LAS_RECORD_EXTRA_BYTES);
    for (size_t i = 0; i < old->record_count; i++) {
        if (goes_stale(old->records[i].kind, is_moved))
            continue;
        struct las_record *record = &plan->file.records[plan->file.record_count++];
        *record = old->records[i];
        if (&old->records[i] == descriptors && is_moved && job->has_normals)
            TRY(forget_range_of_normals(plan, &job->cloud->columns, record));
    }
    return PCELL_OK;
}

static void note_losses(const struct export_job *job, bool is_moved)
{
    const struct las_file *old = job->cloud->las;
    if (las_find_record(old, LAS_RECORD_INDEX))
        export_note_left_out(job, "the spatial index");
    if (las_find_record(old, LAS_RECORD_TILE) && is_moved)
        export_note_left_out(job, "the bounds of the tile");
    if (old->minor_version >= 3 && old->encoding & LAS_HAS_WAVEFORM_FILE)
        export_note_left_out(job, "the waveforms (copy their .wdp file to the new name)");
}

pcell_status las_plan_as_before(struct las_plan *plan, const struct export_job *job)
{
    const bool is_moved = !motion_of(job->options.transform).is_still;
    keep_header(&plan->file, job->cloud->las);
    keep_fields(plan, &job->cloud->columns);
    TRY(keep_records(plan, job, is_moved));
    note_losses(job, is_moved);
    return is_moved ? las_grid_follow(plan->axes, job) : PCELL_OK;
}
