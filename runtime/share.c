#include "runtime/share.h"

#include "runtime/buffer.h"
#include "runtime/clock.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_HANDLES = PCELL_MAX_BUFFERS + 2 };

static unsigned staging_count(const struct share *share)
{
    if (share->layout.staging_bytes == 0)
        return 0;
    return share->layout.tile_segments < run_length(share->run) ? 2 : 1;
}

static void conclude(struct share *share, pcell_status status)
{
    share->status = status;
    if (status != PCELL_OK)
        snprintf(share->error, sizeof share->error, "%s", pcell_last_error());
    share->ended = clock_now();
    share->is_done = true;
}

/* ---- On the device's worker ---- */

/* StarPU's interfaces are in the order of add_handles(). */
static void find_memory(struct share *share, void **interface)
{
    for (size_t i = 0; i < PCELL_MAX_BUFFERS; i++) {
        if (!share->layout.residents[i])
            continue;
        share->tiles.residents[i] = STARPU_VECTOR_GET_DEV_HANDLE(*interface);
        interface++;
    }
    for (unsigned i = 0; i < staging_count(share); i++)
        share->tiles.staging[i] = STARPU_VECTOR_GET_DEV_HANDLE(interface[i]);
}

static void run_on_worker(void *interfaces[], void *argument)
{
    struct share *share = argument;
    struct built_kernel *built = &share->station->kernels[share->round->code];
    share->started = clock_now();
    share->is_warm = built->has_run;
    built->has_run = true;
    share->tiles.kernel = built->kernel;
    find_memory(share, interfaces);
    conclude(share, tiles_run(&share->tiles));
}

/* ---- On the calling thread ---- */

static pcell_status lay_out(struct share *share, size_t segments)
{
    const size_t capacity = station_capacity(share->station);
    const struct room room = {
        .total_bytes = share->memory_cap > 0 ? MIN(share->memory_cap, capacity) : capacity,
        .largest_buffer_bytes = share->station->accelerator->facts.largest_buffer_bytes,
    };
    return layout_choose(share->round, segments, room, &share->layout);
}

double share_upload_time(struct share *share)
{
    const unsigned node = share->station->node;
    const size_t bytes =
        lay_out(share, 1) == PCELL_OK ? layout_missing_bytes(&share->layout, node) : 0;
    const double microseconds = bytes ? starpu_transfer_predict(STARPU_MAIN_RAM, node, bytes) : 0;
    return microseconds > 0 ? microseconds * MICROSECOND : 0;
}

static void add_handle(struct starpu_task *task, starpu_data_handle_t handle,
                       enum starpu_data_access_mode mode)
{
    task->dyn_handles[task->nbuffers] = handle;
    task->dyn_modes[task->nbuffers++] = mode;
}

static pcell_status add_handles(struct share *share, struct starpu_task *task)
{
    /* StarPU frees these lists with the task. */
    task->dyn_handles = memory_zeroed(MOST_HANDLES, sizeof(starpu_data_handle_t));
    task->dyn_modes = memory_zeroed(MOST_HANDLES, sizeof *task->dyn_modes);
    if (!task->dyn_handles || !task->dyn_modes)
        return PCELL_ERROR_MEMORY;

    const struct layout *layout = &share->layout;
    for (size_t i = 0; i < PCELL_MAX_BUFFERS; i++)
        if (layout->residents[i])
            add_handle(task, buffer_handle(layout->residents[i]), STARPU_R);
    for (unsigned i = 0; i < staging_count(share); i++)
        add_handle(task, station_staging(share->station, layout->staging_bytes, i), STARPU_SCRATCH);
    return PCELL_OK;
}

static pcell_status submit(struct share *share)
{
    static struct starpu_codelet codelet = STATION_CODELET(run_on_worker, "pointcell_share");
    struct starpu_task *task = station_task(share->station, &codelet, share);
    /* Or it would wait behind a writer of the host program's, which waits for our buffer. */
    task->sequential_consistency = 0;
    if (add_handles(share, task) != PCELL_OK) {
        station_discard(task);
        return PCELL_ERROR_MEMORY;
    }
    share->submitted = clock_now();
    return station_submit(task);
}

static pcell_status build(struct share *share)
{
    const struct round *round = share->round;
    if (share->station->kernels[round->code].kernel)
        return PCELL_OK;
    const int64_t began = clock_now();
    const pcell_status status = station_build(share->station, round->code, round->codelet);
    ledger_add_startup(round->ledger, clock_seconds(clock_now() - began));
    return status;
}

static size_t new_staging_bytes(const struct share *share)
{
    const size_t each = share->layout.staging_bytes;
    size_t bytes = 0;
    for (unsigned i = 0; i < staging_count(share); i++)
        bytes += station_has_staging(share->station, each, i) ? 0 : each;
    return bytes;
}

static pcell_status prepare_and_submit(struct share *share)
{
    TRY(lay_out(share, run_length(share->run)));
    TRY(build(share));
    const size_t missing = layout_missing_bytes(&share->layout, share->station->node);
    TRY(station_check_room(share->station, missing + new_staging_bytes(share)));
    share->uploaded_bytes = missing;
    return submit(share);
}

void share_start(struct share *share)
{
    const struct run run = share->run;
    memset(share->round->mail + run.first, 0, run_length(run) * sizeof(pcell_mail));
    share->tiles = (struct tiles){
        .round = share->round,
        .layout = &share->layout,
        .backend = share->station->accelerator->backend,
        .left = run,
    };
    const pcell_status status = prepare_and_submit(share);
    if (status != PCELL_OK)
        conclude(share, status);
}

void share_finish(struct share *share)
{
    const int64_t since = clock_now();
    while (!share->is_done)
        clock_relax(since);

    const struct round *round = share->round;
    const struct accelerator *accelerator = share->station->accelerator;
    const struct run ran = {share->run.first, share->tiles.left.first};
    for (size_t segment = ran.first; segment < ran.end; segment++)
        round->mail[segment].device = accelerator->backend->kind;

    struct account *account = &round->ledger->accounts[accelerator->index];
    account->bytes_sent += share->uploaded_bytes + share->tiles.bytes_sent;
    account->bytes_received += share->tiles.bytes_received;
    const struct stretch work = {
        .codelet = round->codelet->name,
        .device = accelerator->index,
        .segments = run_length(ran),
        .start = share->started,
        .end = share->ended,
    };
    ledger_add_work(round->ledger, work);
}

int64_t share_nanoseconds(const struct share *share)
{
    return share->ended - (share->uploaded_bytes > 0 ? share->started : share->submitted);
}
