#include "formats/export.h"

#include "formats/listing.h"
#include "formats/records.h"
#include "formats/writing/motion.h"
#include "formats/writing/precision.h"
#include "support/memory.h"
#include "support/progress.h"
#include "support/sized.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BATCH_ROWS = 2048 };

void(pcell_write_options_init)(pcell_write_options *options, size_t size)
{
    const pcell_write_options defaults = {0};
    sized_init(options, size, &defaults, sizeof defaults);
}

void(pcell_write_report_init)(pcell_write_report *report, size_t size)
{
    const pcell_write_report empty = {0};
    sized_init(report, size, &empty, sizeof empty);
}

/* The cloud's row that is written as the file's row `index`. */
static size_t chosen_row(const struct export_job *job, size_t index)
{
    return job->options.rows ? job->options.rows[index] : index;
}

static pcell_status check_rows(const struct export_job *job)
{
    const size_t *rows = job->options.rows;
    if (!rows && job->options.row_count > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "%zu rows are chosen, but their list is NULL",
                    job->options.row_count);
    for (size_t i = 0; i < job->options.row_count; i++) {
        if (rows[i] >= job->cloud->count)
            return FAIL(PCELL_ERROR_ARGUMENT, "row %zu is chosen, but the cloud has only %zu",
                        rows[i], job->cloud->count);
        if (i > 0 && rows[i] <= rows[i - 1])
            return FAIL(PCELL_ERROR_ARGUMENT, "the chosen rows must ascend, but %zu follows %zu",
                        rows[i], rows[i - 1]);
    }
    return PCELL_OK;
}

static void measure_bounds(struct export_job *job, const struct motion *motion)
{
    const pcell_points positions = pcell_cloud_points(job->cloud);
    for (size_t i = 0; i < job->count; i++) {
        double moved[3];
        motion_move_position(motion, positions, chosen_row(job, i), moved);
        if (!isfinite(moved[0]) || !isfinite(moved[1]) || !isfinite(moved[2]))
            continue;
        for (size_t axis = 0; axis < 3; axis++) {
            if (job->finite_count == 0 || moved[axis] < job->lowest[axis])
                job->lowest[axis] = moved[axis];
            if (job->finite_count == 0 || moved[axis] > job->highest[axis])
                job->highest[axis] = moved[axis];
        }
        job->finite_count++;
    }
}

pcell_status export_prepare(struct export_job *job)
{
    const pcell_cloud *cloud = job->cloud;
    TRY(check_rows(job));
    if (job->options.transform)
        TRY(motion_check(job->options.transform));

    const struct motion motion = motion_of(job->options.transform);
    job->count = job->options.rows ? job->options.row_count : cloud->count;
    measure_bounds(job, &motion);
    job->rounding_type = precision_needed(pcell_cloud_points(cloud), &motion);
    job->position_type = motion.is_still ? pcell_cloud_points(cloud).type : job->rounding_type;
    job->has_normals = columns_find(&cloud->columns, ROLE_NORMAL, 0) != NULL;
    job->normal_type = pcell_cloud_normals(cloud).type;

    job->report->points = job->count;
    if (pcell_cloud_left_out(cloud)[0])
        export_note_left_out(job, "%s", pcell_cloud_left_out(cloud));
    return PCELL_OK;
}

/* One pass over the rows. */
struct pass {
    const struct export_job *job;
    struct motion motion;
    export_visitor *visit;
    void *context;
    size_t done;
    char *chosen_records;
    size_t rows[MOST_BATCH_ROWS];
    double positions[MOST_BATCH_ROWS][3];
    double normals[MOST_BATCH_ROWS][3];
};

/* Lists the next rows to write, as far as they lie in `source`. Returns their number. */
static size_t choose_rows(struct pass *pass, const struct record_batch *source)
{
    size_t count = 0;
    while (count < MOST_BATCH_ROWS && pass->done + count < pass->job->count) {
        const size_t row = chosen_row(pass->job, pass->done + count);
        if (row >= source->first + source->count)
            break;
        pass->rows[count++] = row;
    }
    return count;
}

static void move_rows(struct pass *pass, size_t count)
{
    const pcell_points positions = pcell_cloud_points(pass->job->cloud);
    const pcell_points normals = pcell_cloud_normals(pass->job->cloud);
    for (size_t i = 0; i < count; i++)
        motion_move_position(&pass->motion, positions, pass->rows[i], pass->positions[i]);
    for (size_t i = 0; i < count && pass->job->has_normals; i++)
        motion_turn_normal(&pass->motion, normals, pass->rows[i], pass->normals[i]);
}

static const char *record_at(const struct record_batch *source, size_t row)
{
    return source->records + (row - source->first) * source->stride;
}

/* Writers want the records side by side, so those of scattered rows are copied. */
static pcell_status gather_records(struct pass *pass, const struct record_batch *source,
                                   struct export_batch *batch)
{
    batch->records = record_at(source, pass->rows[0]);
    if (!pass->job->options.rows)
        return PCELL_OK;
    char *records = memory_resize(pass->chosen_records, batch->count, source->stride);
    if (!records)
        return PCELL_ERROR_MEMORY;
    pass->chosen_records = records;
    for (size_t i = 0; i < batch->count; i++)
        memcpy(records + i * source->stride, record_at(source, pass->rows[i]), source->stride);
    batch->records = records;
    return PCELL_OK;
}

static pcell_status pass_on(void *context, const struct record_batch *source)
{
    struct pass *pass = context;
    struct export_batch batch = {
        .positions = (const double(*)[3])pass->positions,
        .normals = pass->job->has_normals ? (const double(*)[3])pass->normals : NULL,
        .stride = source->stride,
        .rows = pass->rows,
    };
    while ((batch.count = choose_rows(pass, source)) > 0) {
        move_rows(pass, batch.count);
        TRY(gather_records(pass, source, &batch));
        TRY(pass->visit(pass->context, &batch));
        pass->done += batch.count;
    }
    return progress_report("writing", source->first + source->count, pass->job->cloud->count);
}

pcell_status export_visit(const struct export_job *job, export_visitor *visit, void *context)
{
    if (job->count == 0)
        return PCELL_OK;
    struct pass *pass = memory_zeroed(1, sizeof *pass);
    if (!pass)
        return PCELL_ERROR_MEMORY;
    pass->job = job;
    pass->motion = motion_of(job->options.transform);
    pass->visit = visit;
    pass->context = context;
    const pcell_status status = records_visit(job->cloud, pass_on, pass);
    memory_free(pass->chosen_records);
    memory_free(pass);
    return status;
}

void export_note_left_out(const struct export_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    listing_add(job->report->left_out, sizeof job->report->left_out, format, arguments);
    va_end(arguments);
}

void export_note_text_left_out(const struct export_job *job, const struct column *column)
{
    export_note_left_out(job, "the text in '%s'", span_excerpt(span_of(column->name)).text);
}
