/* The public calls that match descriptors: their arguments, prepared sets, batches and jobs. */
#include "codelets/each.h"
#include "host/match_pair.h"
#include "host/operation.h"
#include "runtime/background.h"
#include "runtime/cluster/cluster.h"
#include "runtime/cluster/exchange.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"

#include <math.h>

/* Pairs that each take one thread less than this are matched side by side, not one by one. */
static const double SMALL_PAIR_NANOSECONDS = 2e6;

static const pcell_match_options default_options = {
    .k = 1,
    .max_distance = INFINITY,
    .memory_bytes = DEFAULT_MEMORY_BYTES,
};

struct pcell_descriptors {
    pcell_vectors shape; /* Without its data. */
    pcell_norm norm;
    struct set set;
};

struct batch_call {
    pcell_lease *lease;
    pcell_match_pair *pairs;
    size_t count;
    pcell_match_options options;
    struct shard shard; /* Of set 2, in a call of one pair. */
};

struct pcell_match_job {
    struct batch_call call;
    struct background *background;
};

void(pcell_match_options_init)(pcell_match_options *options, size_t size)
{
    sized_init(options, size, &default_options, sizeof default_options);
}

/* ---- Sets ---- */

static pcell_status check_set(pcell_vectors *vectors, pcell_norm norm, const char *name)
{
    if (norm > PCELL_NORM_HAMMING)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a norm", (int)norm);
    TRY(vectors_check(vectors, name));
    if (norm == PCELL_NORM_HAMMING && vectors->type != PCELL_UINT8 && vectors->type != PCELL_UINT32)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "%s: the Hamming distance is for uint8 and uint32, not for floats", name);
    return PCELL_OK;
}

static struct space space_for(pcell_vectors vectors, pcell_norm norm)
{
    static const enum measure measures[] = {
        [PCELL_NORM_L2] = MEASURE_L2,
        [PCELL_NORM_L1] = MEASURE_L1,
        [PCELL_NORM_HAMMING] = MEASURE_HAMMING,
    };
    return vectors_space(vectors, measures[norm]);
}

/* How a message speaks of some vectors, which may be one rank's part of a set. */
struct label {
    const char *name;
    size_t first_row;
};

static pcell_status open_set(pcell_lease *lease, pcell_vectors vectors, pcell_norm norm,
                             unsigned uses, struct label label, struct set *set)
{
    TRY(check_set(&vectors, norm, label.name));
    TRY(vectors_check_part_range(lease, vectors, label.first_row, label.name));
    return set_open(lease, vectors, space_for(vectors, norm), uses, set);
}

pcell_status pcell_descriptors_prepare(pcell_lease *lease, pcell_vectors set, pcell_norm norm,
                                       pcell_descriptors **descriptors)
{
    if (!descriptors)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the descriptors is NULL");
    pcell_descriptors *made = memory_zeroed(1, sizeof *made);
    *descriptors = NULL;
    if (!made)
        return PCELL_ERROR_MEMORY;
    made->shape = pcell_vectors_of(NULL, set.count, set.dimensions, set.type);
    made->norm = norm;
    const struct label label = {"the set", 0};
    const struct operation operation = operation_begin("packing descriptors");
    const pcell_status status =
        open_set(lease, set, norm, SET_AS_BASE | SET_LASTING, label, &made->set);
    operation_end(operation);
    if (status == PCELL_OK)
        *descriptors = made;
    else
        pcell_descriptors_free(made);
    return status;
}

void pcell_descriptors_free(pcell_descriptors *descriptors)
{
    if (descriptors)
        set_free(&descriptors->set);
    memory_free(descriptors);
}

/* ---- Arguments ---- */

static pcell_vectors shape_of(pcell_match_side side)
{
    return side.prepared ? side.prepared->shape : side.vectors;
}

static pcell_status check_side(pcell_match_side side, pcell_norm norm, const char *name)
{
    if (side.prepared && side.prepared->norm != norm)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s was prepared for another norm", name);
    return side.prepared ? PCELL_OK : check_set(&side.vectors, norm, name);
}

static pcell_status check_pair(const pcell_match_pair *pair, pcell_norm norm)
{
    TRY(check_side(pair->set1, norm, "set 1"));
    TRY(check_side(pair->set2, norm, "set 2"));
    TRY(vectors_check_alike(shape_of(pair->set1), "set 1", shape_of(pair->set2), "set 2"));
    if (!pair->matches && shape_of(pair->set1).count > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the matches is NULL");
    return PCELL_OK;
}

static pcell_status check_options(const pcell_match_options *options)
{
    const unsigned k = options->k;
    if (k < 1 || k > PCELL_MAX_MATCHES_PER_POINT)
        return FAIL(PCELL_ERROR_ARGUMENT, "k must be from 1 to %d, not %u",
                    PCELL_MAX_MATCHES_PER_POINT, k);
    if (!(options->ratio >= 0 && options->ratio <= 1))
        return FAIL(PCELL_ERROR_ARGUMENT, "the ratio must be from 0 to 1, not %g", options->ratio);
    if (!(options->max_distance >= 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "the distance limit must be 0 or more, not %g",
                    options->max_distance);
    if (options->ratio > 0 && k > 2)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "the ratio test keeps only the best match, so k cannot be %u", k);
    if (options->cross_check && options->ratio == 0 && k > 1)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "the cross-check keeps only the best match, so k cannot be %u", k);
    return PCELL_OK;
}

static pcell_status naming_pair(const struct batch_call *call, size_t pair, pcell_status status)
{
    if (status == PCELL_OK || call->count == 1)
        return status;
    return FAIL(status, "pair %zu: %s", pair, pcell_last_error());
}

static void clear_counts(const struct batch_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        call->pairs[i].count = 0;
}

static pcell_status check_call(struct batch_call *call, const pcell_match_options *options)
{
    if (!call->pairs && call->count > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the pairs are NULL");
    clear_counts(call);
    TRY(sized_read(options, &call->options, sizeof call->options, "pcell_match_options"));
    TRY(check_options(&call->options));
    for (size_t i = 0; i < call->count; i++)
        TRY(naming_pair(call, i, check_pair(&call->pairs[i], call->options.norm)));
    return PCELL_OK;
}

/* ---- Batches ---- */

static pcell_status open_side(const struct batch_call *call, pcell_match_side side, unsigned uses,
                              struct label label, struct set *own, const struct set **set)
{
    *set = side.prepared ? &side.prepared->set : own;
    if (side.prepared)
        return PCELL_OK;
    return open_set(call->lease, side.vectors, call->options.norm, uses, label, own);
}

static pcell_status match_one(const void *context, size_t number)
{
    const struct batch_call *call = context;
    pcell_match_pair *pair = &call->pairs[number];
    const struct space space = space_for(shape_of(pair->set1), call->options.norm);
    const unsigned uses =
        match_needs_both_bases(space, &call->options) ? SET_AS_BASE : SET_AS_QUERIES;
    const struct label labels[2] = {{"set 1", 0}, {"set 2", call->shard.first}};
    struct set own[2] = {0};
    const struct set *sets[2] = {0};
    pcell_status status = open_side(call, pair->set1, uses, labels[0], &own[0], &sets[0]);
    if (status == PCELL_OK)
        status = open_side(call, pair->set2, SET_AS_BASE, labels[1], &own[1], &sets[1]);
    if (status == PCELL_OK)
        status = match_pair(call->lease, sets[0], sets[1], call->shard, &call->options,
                            pair->matches, &pair->count);
    set_free(&own[0]);
    set_free(&own[1]);
    return naming_pair(call, number, status);
}

static double longest_pair_nanoseconds(const struct batch_call *call)
{
    double longest = 0;
    for (const pcell_match_pair *pair = call->pairs; pair < call->pairs + call->count; pair++) {
        const pcell_vectors set1 = shape_of(pair->set1);
        const double each = pair_nanoseconds(space_for(set1, call->options.norm));
        longest = fmax(longest, each * (double)set1.count * (double)shape_of(pair->set2).count);
    }
    return longest;
}

/* A call inside a codelet cannot reach an accelerator, so a lease that names one goes pair by pair.
 */
static pcell_status match_all(const struct batch_call *call)
{
    pcell_lease_options lease;
    pcell_lease_options_init(&lease);
    TRY(pcell_lease_describe(call->lease, &lease));
    const double longest = longest_pair_nanoseconds(call);
    if (call->count > 1 && longest < SMALL_PAIR_NANOSECONDS && lease.devices <= PCELL_DEVICE_CPU)
        return run_each(call->lease, match_one, call, call->count, longest + 5e3);
    const struct progress_span whole = progress_current();
    for (size_t i = 0; i < call->count; i++) {
        progress_take_part(whole, i, 1, call->count);
        TRY(match_one(call, i));
    }
    return PCELL_OK;
}

static pcell_status run_batch(void *call)
{
    const struct operation operation = operation_begin("matching");
    const pcell_status status = match_all(call);
    operation_end(operation);
    if (status != PCELL_OK)
        clear_counts(call);
    return status;
}

pcell_status pcell_match_pairs(pcell_lease *lease, pcell_match_pair *pairs, size_t count,
                               const pcell_match_options *options)
{
    struct batch_call call = {lease, pairs, count, default_options, {0}};
    TRY(check_call(&call, options));
    return run_batch(&call);
}

pcell_status pcell_match_sets(pcell_lease *lease, pcell_vectors set1, pcell_vectors set2,
                              const pcell_match_options *options, pcell_match *matches,
                              size_t *count)
{
    if (!count)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the count is NULL");
    pcell_match_pair pair = {{NULL, set1}, {NULL, set2}, matches, 0};
    const pcell_status status = pcell_match_pairs(lease, &pair, 1, options);
    *count = pair.count;
    return status;
}

/* ---- Clusters ---- */

static pcell_status match_on_ranks(pcell_cluster *cluster, pcell_match_pair *pair,
                                   const pcell_match_options *given)
{
    struct batch_call call = {cluster->lease, pair, 1, default_options, {0}};
    TRY(check_call(&call, given));
    TRY(shard_locate(cluster, pair->set2.vectors, &call.shard));

    const pcell_match_options *options = &call.options;
    const double settings[] = {options->norm, options->k, options->cross_check, options->ratio,
                               options->max_distance};
    pcell_vectors set1 = pair->set1.vectors;
    TRY(vectors_check(&set1, "set 1"));
    TRY(shard_check_queries(&call.shard, set1, settings, sizeof settings / sizeof *settings));
    return run_batch(&call);
}

pcell_status pcell_cluster_match_sets(pcell_cluster *cluster, pcell_vectors set1,
                                      pcell_vectors own_part, const pcell_match_options *options,
                                      pcell_match *matches, size_t *count)
{
    TRY(cluster_check(cluster));
    if (!count)
        return cluster_conclude(cluster,
                                FAIL(PCELL_ERROR_ARGUMENT, "the place for the count is NULL"));
    pcell_match_pair pair = {{NULL, set1}, {NULL, own_part}, matches, 0};
    const pcell_status status = cluster_conclude(cluster, match_on_ranks(cluster, &pair, options));
    *count = status == PCELL_OK ? pair.count : 0;
    return status;
}

/* ---- Jobs ---- */

pcell_status pcell_match_submit(pcell_lease *lease, pcell_match_pair *pairs, size_t count,
                                const pcell_match_options *options, pcell_match_job **job)
{
    if (!job)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the job is NULL");
    *job = NULL;
    struct batch_call call = {lease, pairs, count, default_options, {0}};
    TRY(check_call(&call, options));
    pcell_match_job *started = memory_zeroed(1, sizeof *started);
    if (!started)
        return PCELL_ERROR_MEMORY;
    started->call = call;
    const pcell_status status = background_start(run_batch, &started->call, &started->background);
    if (status == PCELL_OK)
        *job = started;
    else
        memory_free(started);
    return status;
}

pcell_status pcell_match_job_wait(pcell_match_job *job, int timeout_ms)
{
    if (!job)
        return FAIL(PCELL_ERROR_ARGUMENT, "the job is NULL");
    return background_wait(job->background, timeout_ms);
}

void pcell_match_job_cancel(pcell_match_job *job)
{
    if (job)
        background_cancel(job->background);
}

void pcell_match_job_free(pcell_match_job *job)
{
    if (job)
        background_free(job->background);
    memory_free(job);
}
