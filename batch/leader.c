/* The process that hands out the jobs, to its own lanes and to other ranks', and keeps the results.
 */
#include "batch/letters.h"
#include "batch/results.h"
#include "runtime/clock.h"
#include "runtime/cluster/cluster.h"
#include "support/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* MPI cannot wait for a letter without spinning, so the leader looks between naps. */
enum { NAP_ALONE = 50 * MILLISECOND, NAP_WITH_FOLLOWERS = 500 * MICROSECOND };

struct leader {
    pcell_cluster *cluster;
    struct lanes *lanes;
    struct results *results;
    pcell_usage *usage;
    size_t next_job;
    size_t followers; /* Those that have not left. */
    bool stops;
    pcell_status status;
};

static void note(struct leader *leader, pcell_status status)
{
    if (leader->status == PCELL_OK)
        leader->status = status;
    leader->stops = leader->stops || status != PCELL_OK;
}

/* No rank gets more than its share of what is left, or the first to ask would take all of a few
 * long jobs. */
static void deal(struct leader *leader, struct vacancy vacancy, struct hand *hand)
{
    const struct results *results = leader->results;
    const size_t jobs = results->list->count;
    hand->stops = leader->stops;
    hand->jobs_left = howmany(jobs - results->line_count, pcell_cluster_size(leader->cluster));
    hand->count = 0;
    const size_t fair = hand->jobs_left - MIN(vacancy.busy_lanes, hand->jobs_left);
    const size_t most = leader->stops ? 0 : MIN(MIN(vacancy.free_lanes, fair), MOST_IN_HAND);
    for (; leader->next_job < jobs && hand->count < most && vacancy.free_bytes > 0;
         leader->next_job++) {
        if (results->lines[leader->next_job].length > 0)
            continue;
        hand->jobs[hand->count++] = leader->next_job;
        vacancy.free_bytes -=
            MIN(results->inputs->jobs[leader->next_job].bytes, vacancy.free_bytes);
    }
}

static void keep(struct leader *leader, const struct outcome *outcome)
{
    if (leader->status == PCELL_OK)
        note(leader, check_outcome(outcome));
    if (leader->status == PCELL_OK)
        note(leader, results_add(leader->results, outcome));
    leader->usage->cpu_segments += outcome->usage.cpu_segments;
    leader->usage->cpu_worker_segments += outcome->usage.cpu_worker_segments;
    leader->usage->opencl_segments += outcome->usage.opencl_segments;
    leader->usage->cuda_segments += outcome->usage.cuda_segments;
}

static bool answer_a_letter(struct leader *leader)
{
    pcell_cluster *cluster = leader->cluster;
    const pcell_transport *transport = &cluster->transport;
    size_t rank = 0;
    size_t bytes = 0;
    if (!transport->peek(transport->context, &rank, &bytes))
        return false;
    char *next = cluster->scratch;
    transport->letters.receive(transport->context, rank, next, bytes);

    struct letter letter;
    memcpy(&letter, next, sizeof letter);
    next += sizeof letter;
    for (size_t i = 0; i < letter.outcomes; i++) {
        struct outcome outcome;
        memcpy(&outcome, next, sizeof outcome);
        outcome.record = next + sizeof outcome;
        next = outcome.record + outcome.length;
        keep(leader, &outcome);
    }
    leader->stops = leader->stops || letter.stops;
    struct hand hand = {0};
    deal(leader, letter.vacancy, &hand);
    cluster_send(cluster, transport->letters, rank, &hand, sizeof hand);
    leader->followers -= is_last_exchange(&letter, &hand);
    return true;
}

static void tend_own_lanes(struct leader *leader, int64_t nap)
{
    struct hand hand;
    deal(leader, lanes_vacancy(leader->lanes), &hand);
    note(leader, start_hand(leader->lanes, &hand));
    struct outcome outcome;
    if (lanes_collect(leader->lanes, hand.count == MOST_IN_HAND ? 0 : nap, &outcome)) {
        keep(leader, &outcome);
        free(outcome.record);
    }
}

pcell_status lead_batch(pcell_cluster *cluster, struct lanes *lanes, struct results *results,
                        pcell_usage *usage)
{
    struct leader leader = {cluster, lanes, results, usage,
                            .followers = pcell_cluster_size(cluster) - 1};
    const size_t jobs = results->list->count;
    while (leader.followers > 0 || (!leader.stops && results->line_count < jobs)) {
        if (leader.followers == 0)
            tend_own_lanes(&leader, NAP_ALONE);
        else
            tend_own_lanes(&leader, answer_a_letter(&leader) ? 0 : NAP_WITH_FOLLOWERS);
        if (!leader.stops)
            note(&leader, progress_report("running jobs", results->line_count, jobs));
    }
    return leader.status;
}
