/* A copy of all that a round writes: its output buffers, whole, and its answers. */
#ifndef RUNTIME_SNAPSHOT_H
#define RUNTIME_SNAPSHOT_H

#include "runtime/round.h"

struct snapshot {
    unsigned char *outputs[PCELL_MAX_BUFFERS]; /* By role. NULL for the others. */
    uint64_t *answers;
};

struct difference {
    int binding; /* Or PCELL_ANSWERS. */
    size_t offset;
};

/* `mail` is NULL before any round has run. A failure leaves nothing to free. */
pcell_status snapshot_take(const struct round *round, const pcell_mail *mail,
                           struct snapshot *snapshot);

void snapshot_free(struct snapshot *snapshot);

/* Puts the outputs back as they were. */
void snapshot_restore(const struct snapshot *snapshot, const struct round *round);

/* Finds the first place where the round's outputs or mail differ from the snapshot. If there is
 * one, it is described for pcell_last_error(). */
bool snapshot_differs(const struct snapshot *snapshot, const struct round *round,
                      const pcell_mail *mail, struct difference *difference);

#endif
