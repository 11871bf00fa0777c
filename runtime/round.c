#include "runtime/round.h"

#include "runtime/buffer.h"
#include "runtime/clock.h"
#include "runtime/table.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "support/progress.h"

#include <string.h>

int64_t round_pulse_interval = 100 * (int64_t)MILLISECOND;

static _Thread_local unsigned nesting;
static _Thread_local int64_t next_pulse;

bool round_is_nested(void)
{
    return nesting > 0;
}

pcell_status round_check(pcell_code code, pcell_range range)
{
    const pcell_codelet *codelet = table_lookup(code);
    if (!codelet)
        return FAIL(PCELL_ERROR_ARGUMENT, "%u is not a function code", code);
    if (range.segment_length == 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: the segment length is 0", codelet->name);
    if (pcell_segment_count(range) > INT32_MAX)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: %zu segments are too many for one call",
                    codelet->name, pcell_segment_count(range));
    return PCELL_OK;
}

void round_open(struct round *round, pcell_code code, pcell_range range)
{
    round->codelet = table_lookup(code);
    round->code = code;
    round->range = range;
    round->buffer_count = codelet_buffer_count(round->codelet);
}

size_t round_items_before(const struct round *round, size_t segment)
{
    const pcell_range range = round->range;
    return segment < pcell_segment_count(range) ? segment * range.segment_length : range.count;
}

size_t round_offset(const struct round *round, size_t buffer, size_t segment)
{
    const pcell_role role = round->codelet->roles[buffer];
    if (!role_is_segmented(role))
        return 0;
    const size_t parts = role_is_partial(role) ? segment : round_items_before(round, segment);
    return parts * round->bindings[buffer].bytes;
}

static bool overlap(const pcell_buffer *a, const pcell_buffer *b)
{
    const uintptr_t a_start = (uintptr_t)a->data;
    const uintptr_t b_start = (uintptr_t)b->data;
    return a_start < b_start + b->bytes && b_start < a_start + a->bytes;
}

bool round_writes(const struct round *round, const pcell_buffer *buffer)
{
    for (size_t i = 0; i < round->buffer_count; i++)
        if (role_is_output(round->codelet->roles[i]) && overlap(round->bindings[i].buffer, buffer))
            return true;
    return false;
}

bool round_reads(const struct round *round, const pcell_buffer *buffer)
{
    for (size_t i = 0; i < round->buffer_count; i++) {
        const pcell_role role = round->codelet->roles[i];
        const bool reads = role_is_input(role) || role == PCELL_CPU_INPUT || role == PCELL_MINIMUM;
        if (reads && overlap(round->bindings[i].buffer, buffer))
            return true;
    }
    return false;
}

static pcell_status check_binding(const struct round *round, size_t index, pcell_binding binding)
{
    const pcell_role role = round->codelet->roles[index];
    const char *name = round->codelet->name;
    if (role != PCELL_SCRATCH && !binding.buffer)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: buffer %zu is NULL", name, index);
    if (role_is_output(role) && binding.buffer->is_read_only)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: buffer %zu was acquired only for reading",
                    name, index);
    if ((role == PCELL_SCRATCH || role_is_segmented(role)) && binding.bytes == 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: binding %zu needs a size", name, index);
    if (role == PCELL_MINIMUM &&
        ((uintptr_t)binding.buffer->data | binding.buffer->bytes) % sizeof(uint64_t) != 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: buffer %zu is not of aligned 64-bit keys",
                    name, index);
    if (!role_is_segmented(role))
        return PCELL_OK;

    const size_t parts =
        role_is_partial(role) ? pcell_segment_count(round->range) : round->range.count;
    if (parts > binding.buffer->bytes / binding.bytes)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "codelet %s: buffer %zu has %zu bytes, too few for %zu parts of %zu", name,
                    index, binding.buffer->bytes, parts, binding.bytes);
    return PCELL_OK;
}

pcell_status round_prepare(struct round *round, const void *params, const pcell_binding *bindings)
{
    const pcell_codelet *codelet = round->codelet;
    if ((!params && codelet->param_bytes > 0) || (!bindings && round->buffer_count > 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: the parameters or the bindings are NULL",
                    codelet->name);
    for (size_t i = 0; i < round->buffer_count; i++) {
        TRY(check_binding(round, i, bindings[i]));
        round->bindings[i] = bindings[i];
        if (role_is_output(codelet->roles[i]))
            pcell_buffer_write(bindings[i].buffer);
    }
    if (codelet->param_bytes > 0)
        memcpy(round->params, params, codelet->param_bytes);

    atomic_init(&round->out_of_memory, false);
    atomic_init(&round->is_interrupted, false);
    round_assign(round, (struct run){0, pcell_segment_count(round->range)});
    return PCELL_OK;
}

void round_assign(struct round *round, struct run run)
{
    round->cpu_run = run;
    round->threads = 1;
    round->cpu_ended = 0;
    atomic_init(&round->claimed, run.first);
    atomic_init(&round->unfinished, run_length(run));
}

/* Claims up to `most` segments. Claims shrink as the round nears its end: long runs keep a
 * thread's data together, and short ones let all threads finish at once. */
static size_t claim(struct round *round, size_t most, size_t *first)
{
    size_t count = 0;
    *first = round->claimed;
    do {
        if (*first >= round->cpu_run.end)
            return 0;
        count = (round->cpu_run.end - *first) / (4 * round->threads) + 1;
        count = count < most ? count : most;
    } while (!atomic_compare_exchange_weak(&round->claimed, first, *first + count));
    return count;
}

void round_cancel(struct round *round)
{
    const size_t end = round->cpu_run.end;
    round->unfinished -= end - atomic_exchange(&round->claimed, end);
}

static void run_segment(struct round *round, size_t index, void *const *scratch)
{
    pcell_segment segment = {
        .params = round->params,
        .index = index,
        .first = round_items_before(round, index),
        .isa = round->isa,
    };
    segment.count = round_items_before(round, index + 1) - segment.first;
    for (size_t i = 0; i < round->buffer_count; i++) {
        if (scratch[i])
            segment.buffers[i] = scratch[i];
        else if (round->bindings[i].buffer->data)
            segment.buffers[i] =
                (char *)round->bindings[i].buffer->data + round_offset(round, i, index);
    }
    const int status = round->codelet->cpu(&segment);
    round->mail[index] = (pcell_mail){segment.answer, status, PCELL_DEVICE_CPU};
}

void round_pulse(struct round *round, size_t segment)
{
    const int64_t now = clock_now();
    if (now < next_pulse || round->is_interrupted)
        return;
    next_pulse = now + round_pulse_interval;
    const size_t done = segment - round->cpu_run.first;
    if (progress_pulse(done > 0 ? (double)done / (double)run_length(round->cpu_run) : 0) ==
        PCELL_OK)
        return;
    round->is_interrupted = true;
    round_cancel(round);
}

static void run_claims(struct round *round, void *const *scratch, unsigned worker, int64_t deadline)
{
    const bool timed = deadline != INT64_MAX;
    const bool is_watched = nesting == 1 && progress_is_watched();
    struct stretch work = {.codelet = round->codelet->name, .worker = worker, .start = clock_now()};
    size_t first = 0;
    size_t count = 0;
    while ((count = claim(round, timed ? 1 : SIZE_MAX, &first)) > 0) {
        if (first == round->cpu_run.first)
            round->cpu_began = work.start;
        for (size_t index = first; index < first + count && !round->is_interrupted; index++) {
            run_segment(round, index, scratch);
            if (is_watched)
                round_pulse(round, index);
        }
        work.segments += count;
        if (timed && clock_now() >= deadline)
            break;
    }
    if (work.segments == 0)
        return;
    work.end = clock_now();
    ledger_add_work(round->ledger, work);
    if (atomic_fetch_sub(&round->unfinished, work.segments) == work.segments)
        round->cpu_ended = round->is_interrupted ? 0 : work.end;
}

static bool allocate_scratch(const struct round *round, void **scratch)
{
    for (size_t i = 0; i < round->buffer_count; i++) {
        if (round->codelet->roles[i] != PCELL_SCRATCH)
            continue;
        scratch[i] = memory_aligned(1, round->bindings[i].bytes);
        if (!scratch[i])
            return false;
    }
    return true;
}

void round_work(struct round *round, unsigned worker, int64_t deadline)
{
    if (round->claimed >= round->cpu_run.end)
        return;

    void *scratch[PCELL_MAX_BUFFERS] = {0};
    if (allocate_scratch(round, scratch)) {
        const float_mode mode = float_mode_enter();
        nesting++;
        run_claims(round, scratch, worker, deadline);
        nesting--;
        float_mode_leave(mode);
    } else {
        round->out_of_memory = true;
        round_cancel(round);
    }
    for (size_t i = 0; i < round->buffer_count; i++)
        memory_free(scratch[i]);
}
