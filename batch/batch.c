/* The public calls: read the list, take over earlier results, run what is missing, and sum up. */
#include "batch/colmap.h"
#include "batch/conflicts.h"
#include "batch/folder.h"
#include "batch/letters.h"
#include "runtime/cluster/cluster.h"
#include "runtime/cluster/exchange.h"
#include "support/float_mode.h"
#include "support/memory.h"
#include "support/plain_locale.h"
#include "support/sized.h"

#include <pointcell/batch.h>

#include <unistd.h>

static const pcell_batch_options default_options = {.memory_bytes = (size_t)2 << 30};

/* What a run holds until its end. Only the leader has the lock and the results. */
struct batch {
    pcell_lease *lease;
    pcell_cluster *cluster;
    pcell_batch_options options;
    struct job_list list;
    struct inputs inputs;
    int lock;
    struct results results;
    struct lanes *lanes;
    pcell_batch_report report;
};

/* The caller's arguments. */
struct order {
    const char *jobs;
    const char *folder;
    const pcell_batch_options *options;
    pcell_batch_report *report;
};

void(pcell_batch_options_init)(pcell_batch_options *options, size_t size)
{
    sized_init(options, size, &default_options, sizeof default_options);
}

void(pcell_batch_report_init)(pcell_batch_report *report, size_t size)
{
    const pcell_batch_report nothing = {0};
    sized_init(report, size, &nothing, sizeof nothing);
}

static pcell_status check_order(struct batch *batch, const struct order *order)
{
    if (!order->jobs || !order->folder || !order->folder[0])
        return FAIL(PCELL_ERROR_ARGUMENT, "a batch needs the paths of its jobs and its folder");
    if (batch->lease->options.is_exclusive)
        return FAIL(PCELL_ERROR_ARGUMENT, "a batch's jobs share the workers, so its lease cannot "
                                          "be exclusive");
    if (order->report)
        TRY(sized_check(order->report, sizeof *order->report, "pcell_batch_report"));
    batch->options = default_options;
    return sized_read(order->options, &batch->options, sizeof batch->options,
                      "pcell_batch_options");
}

static pcell_status prepare(struct batch *batch, const struct order *order)
{
    TRY(check_order(batch, order));
    TRY(job_list_open(&batch->list, order->jobs, order->folder, batch->options.pairs));
    TRY(inputs_survey(&batch->inputs, &batch->list));
    const char *colmap_path = batch->options.colmap_path;
    TRY(refuse_conflicts(&batch->list, &batch->inputs, colmap_path));
    const struct lanes_setting setting = {batch->lease, batch->cluster, &batch->list,
                                          &batch->inputs, batch->options.memory_bytes};
    TRY(lanes_open(setting, &batch->lanes));
    if (pcell_cluster_rank(batch->cluster) > 0)
        return PCELL_OK;
    TRY(folder_claim(order->folder, &batch->lock));
    if (colmap_path)
        TRY(colmap_check(colmap_path, &batch->list));
    return results_open(&batch->results, &batch->list, &batch->inputs);
}

static pcell_status count_endings(const struct results *results, pcell_batch_report *report)
{
    report->jobs = results->list->count;
    for (size_t job = 0; job < report->jobs; job++) {
        const enum exit_status status = results->lines[job].status;
        report->warned += results->lines[job].has_warnings;
        report->not_converged += status == STATUS_NOT_CONVERGED;
        report->system_failures += status == STATUS_SYSTEM_FAILED;
        if (status < STATUS_BAD_INPUT || report->failed++ > 0)
            continue;
        report->first_failed_job = job_list_number(results->list, job);
        TRY(results_error(results, job, report->first_error, sizeof report->first_error));
    }
    return PCELL_OK;
}

static pcell_status lead(struct batch *batch)
{
    pcell_batch_report *report = &batch->report;
    report->reused = batch->results.line_count;
    pcell_usage usage = {0};
    TRY(lead_batch(batch->cluster, batch->lanes, &batch->results, &usage));
    if (batch->results.line_count < batch->list.count)
        return PCELL_OK; /* A follower has stopped, and is about to say why. */
    report->cpu_segments = usage.cpu_segments;
    report->cpu_worker_segments = usage.cpu_worker_segments;
    report->opencl_segments = usage.opencl_segments;
    report->cuda_segments = usage.cuda_segments;
    TRY(count_endings(&batch->results, report));
    TRY(results_sort(&batch->results));
    const char *colmap_path = batch->options.colmap_path;
    return colmap_path ? colmap_write(colmap_path, &batch->results) : PCELL_OK;
}

static pcell_status run_on_ranks(struct batch *batch)
{
    pcell_cluster *cluster = batch->cluster;
    const uint64_t identity = batch->inputs.list_identity;
    TRY(cluster_meet(cluster, subject_of("jobs and input files", &identity, sizeof identity)));
    TRY(pcell_cluster_rank(cluster) == 0 ? lead(batch) : follow_batch(cluster, batch->lanes));
    const struct exchange sharing = {.subject = subject_of("report", NULL, 0),
                                     .result = {&batch->report, sizeof batch->report}};
    return cluster_exchange(cluster, &sharing);
}

static pcell_status run(pcell_lease *lease, pcell_cluster *cluster, const struct order *order)
{
    struct batch batch = {.lease = lease, .cluster = cluster, .lock = -1};
    pcell_status status = prepare(&batch, order);
    if (status == PCELL_OK)
        status = cluster ? run_on_ranks(&batch) : lead(&batch);
    if (status == PCELL_OK && order->report)
        sized_write(order->report, &batch.report, sizeof batch.report);

    lanes_close(batch.lanes);
    results_close(&batch.results);
    if (batch.lock >= 0)
        close(batch.lock);
    inputs_free(&batch.inputs);
    job_list_close(&batch.list);
    return status;
}

/* Jobs read and write numbers as the program does. The lanes' threads take on both settings. */
static pcell_status run_as_program(pcell_lease *lease, pcell_cluster *cluster, struct order order)
{
    locale_t own = plain_locale_enter();
    if (!own)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory");
    const float_mode mode = float_mode_enter();
    const pcell_status status = run(lease, cluster, &order);
    float_mode_leave(mode);
    plain_locale_leave(own);
    return status;
}

pcell_status pcell_batch_run(pcell_lease *lease, const char *jobs, const char *folder,
                             const pcell_batch_options *options, pcell_batch_report *report)
{
    pcell_lease unnamed;
    if (!lease)
        TRY(lease_default(&unnamed));
    return run_as_program(lease ? lease : &unnamed, NULL,
                          (struct order){jobs, folder, options, report});
}

pcell_status pcell_cluster_batch_run(pcell_cluster *cluster, const char *jobs, const char *folder,
                                     const pcell_batch_options *options, pcell_batch_report *report)
{
    TRY(cluster_check(cluster));
    const struct order order = {jobs, folder, options, report};
    return cluster_conclude(cluster, run_as_program(cluster->lease, cluster, order));
}
