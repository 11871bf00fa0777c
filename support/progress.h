/* Telling the calling thread's watcher, if it has one, how far a long call has come.
 *
 * A call reports between its steps. While a round runs, the runtime also sends a pulse now and
 * then, so that a call can be cancelled however long its rounds are. */
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include <pointcell/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The shares of an activity between which the current step lies. */
struct progress_span {
    const char *activity; /* NULL outside progress_enter() and progress_leave(). */
    double from;
    double to;
    bool follows_rounds; /* Otherwise a pulse stays at `from`. */
};

/* Fails if the watcher cancels. An unknown total is 0. */
pcell_status progress_report(const char *activity, uint64_t done, uint64_t total);

/* Names what the pulses tell of, until a report names something else. A call inside another leaves
 * that one's activity where it is. Returns what progress_leave() takes. */
struct progress_span progress_enter(const char *activity);
void progress_leave(struct progress_span outer);

struct progress_span progress_current(void);

/* Makes the current step some of the items that `whole` stands for. */
void progress_take_part(struct progress_span whole, size_t first, size_t count, size_t total);

/* The next round is the bulk of the current step, so its share counts. */
void progress_follow_round(void);

bool progress_is_watched(void);

/* Fails if the watcher cancels. */
pcell_status progress_pulse(double share_of_round);

/* The failure of a call that was cancelled. */
pcell_status progress_fail(void);

#endif
