/* A rank that asks the leader for jobs. */
#include "batch/letters.h"
#include "runtime/clock.h"
#include "runtime/cluster/cluster.h"
#include "support/progress.h"

#include <stdlib.h>
#include <string.h>

/* It writes at least this often, to learn whether the batch has stopped. */
enum { LONGEST_SILENCE = 200 * MILLISECOND };

/* Puts the jobs that have ended after a letter, in the cluster's scratch. */
static pcell_status enclose_outcomes(pcell_cluster *cluster, struct lanes *lanes, int64_t wait,
                                     struct letter *letter, size_t *bytes)
{
    struct outcome outcome;
    while (*bytes + sizeof outcome + LONGEST_RECORD <= LONGEST_MESSAGE &&
           lanes_collect(lanes, letter->outcomes == 0 ? wait : 0, &outcome)) {
        const pcell_status status = check_outcome(&outcome);
        if (status == PCELL_OK) {
            char *place = (char *)cluster->scratch + *bytes;
            memcpy(place, &outcome, sizeof outcome);
            memcpy(place + sizeof outcome, outcome.record, outcome.length);
            *bytes += sizeof outcome + outcome.length;
            letter->outcomes++;
        }
        free(outcome.record);
        TRY(status);
    }
    return progress_report("running jobs", 0, 0);
}

pcell_status follow_batch(pcell_cluster *cluster, struct lanes *lanes)
{
    const pcell_transport *transport = &cluster->transport;
    pcell_status status = PCELL_OK;
    for (int64_t wait = 0;;) {
        struct letter letter = {0};
        size_t bytes = sizeof letter;
        if (status == PCELL_OK)
            status = enclose_outcomes(cluster, lanes, wait, &letter, &bytes);
        letter.vacancy = lanes_vacancy(lanes);
        letter.stops = status != PCELL_OK;
        memcpy(cluster->scratch, &letter, sizeof letter);
        cluster_send(cluster, transport->letters, 0, cluster->scratch, bytes);

        struct hand hand;
        transport->letters.receive(transport->context, 0, &hand, sizeof hand);
        if (is_last_exchange(&letter, &hand))
            return status;
        status = start_hand(lanes, &hand);
        wait = hand.count == MOST_IN_HAND ? 0 : LONGEST_SILENCE;
    }
}
