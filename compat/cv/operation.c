#include "compat/cv/operation.h"

#include "compat/lease.h"

enum { SEGMENT_ELEMENTS = 64 * TOTALS };

/* The first buffer of every codelet. Its records, if any, come second. */
struct assignment {
    const struct operands *operands;
    kernel *const *variants;
};

struct bindings {
    size_t count;
    pcell_role roles[PCELL_MAX_BUFFERS];
    pcell_binding each[PCELL_MAX_BUFFERS];
};

pcell_range range_over(const struct grid *grid, double nanoseconds_per_number)
{
    const double element_nanoseconds = nanoseconds_per_number * (double)grid->channels;
    return (pcell_range){grid_elements(grid), SEGMENT_ELEMENTS, element_nanoseconds};
}

static int on_cpu(pcell_segment *segment)
{
    const struct assignment *assignment = segment->buffers[0];
    kernel *variant = assignment->variants[segment->isa];
    segment->answer = variant(assignment->operands, segment, segment->buffers[1]);
    return 0;
}

static pcell_status bind(struct bindings *bindings, pcell_role role, const void *data, size_t parts,
                         size_t part_bytes)
{
    pcell_binding *binding = &bindings->each[bindings->count];
    bindings->roles[bindings->count++] = role;
    binding->bytes = part_bytes;
    return pcell_buffer_wrap(data, parts * part_bytes, &binding->buffer);
}

static pcell_status bind_grids(struct bindings *bindings, const struct operands *operands)
{
    const struct grid *grids[] = {&operands->first, &operands->second, &operands->output};
    pcell_status status = PCELL_OK;
    for (size_t i = 0; i < sizeof grids / sizeof grids[0] && status == PCELL_OK; i++) {
        const struct grid *grid = grids[i];
        const pcell_role role = grid == &operands->output ? PCELL_SPLIT_OUTPUT : PCELL_SPLIT_INPUT;
        if (grid->data)
            status = bind(bindings, role, grid->data, grid_elements(grid), grid->element_stride);
    }
    return status;
}

static bool is_absent_or_packed_floats(const struct grid *grid)
{
    return !grid->data || (grid->depth == CV_32F && grid_is_packed(grid));
}

static bool suits_gpu(const struct operands *operands)
{
    return !operands->mask.data && is_absent_or_packed_floats(&operands->first) &&
           is_absent_or_packed_floats(&operands->second) &&
           is_absent_or_packed_floats(&operands->output);
}

static pcell_status enrol(struct operation *operation, bool is_packed, const pcell_role *roles)
{
    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = is_packed ? operation->packed_name : operation->name;
    codelet.param_bytes = operation->param_bytes;
    memcpy(codelet.roles, roles, sizeof codelet.roles);
    codelet.cpu = on_cpu;
    if (is_packed) {
        codelet.gpu = operation->gpu;
        codelet.cuda_image = operation->cuda_image;
        codelet.gpu_replies = operation->gpu_replies;
        codelet.group_size = TOTALS;
    }
    pcell_code code = 0;
    const pcell_status status = pcell_codelet_register(&codelet, &code);
    if (status == PCELL_OK)
        operation->codes[is_packed] = code;
    return status;
}

static pcell_status call(pcell_code code, struct job *job, const pcell_binding *bindings)
{
    pcell_call *opened = NULL;
    const pcell_mail *mail = NULL;
    pcell_status status = pcell_call_open(chosen_lease(), code, job->range, &opened);
    if (status == PCELL_OK)
        status = pcell_call_param(opened, job->params, bindings);
    if (status == PCELL_OK)
        status = pcell_call_mailbox(opened, PCELL_WAIT_FOREVER, &mail);
    if (status == PCELL_OK)
        job->last_answer = mail[pcell_segment_count(job->range) - 1].answer;
    pcell_call_free(opened);
    return status;
}

static kernel *const *variants_for(const struct operation *operation,
                                   const struct operands *operands)
{
    const int depth = operands->first.data ? operands->first.depth : operands->output.depth;
    return depth == CV_32S || depth == CV_64F ? operation->for_doubles : operation->for_floats;
}

static pcell_status bind_and_call(struct operation *operation, struct job *job, void *records,
                                  struct bindings *bindings)
{
    const struct assignment assignment = {&job->operands, variants_for(operation, &job->operands)};
    const bool is_packed = operation->packed_name && suits_gpu(&job->operands);

    pcell_status status = bind(bindings, PCELL_CPU_INPUT, &assignment, 1, sizeof assignment);
    if (status == PCELL_OK && operation->record_bytes > 0)
        status = bind(bindings, PCELL_PARTIAL_OUTPUT, records, pcell_segment_count(job->range),
                      operation->record_bytes);
    if (status == PCELL_OK && is_packed)
        status = bind_grids(bindings, &job->operands);
    if (status == PCELL_OK && operation->codes[is_packed] == 0)
        status = enrol(operation, is_packed, bindings->roles);
    return status == PCELL_OK ? call(operation->codes[is_packed], job, bindings->each) : status;
}

CVStatus operation_run(struct operation *operation, struct job *job)
{
    const size_t segments = pcell_segment_count(job->range);
    if (segments == 0)
        return CV_StsOk;
    char *records = allocate_items(segments, operation->record_bytes);
    if (!records)
        return CV_StsNoMem;

    struct bindings bindings = {0};
    const pcell_status status = bind_and_call(operation, job, records, &bindings);
    for (size_t i = 0; i < bindings.count; i++)
        pcell_buffer_free(bindings.each[i].buffer);
    for (size_t i = 0; i < segments && job->gather && status == PCELL_OK; i++)
        job->gather(job->params, records + i * operation->record_bytes, job->result);
    free(records);
    return failure_from(status);
}
