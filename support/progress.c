#include "support/progress.h"

#include "support/error.h"

#include <pointcell/progress.h>

#include <sys/param.h>

static _Thread_local struct {
    pcell_progress_function *function;
    void *context;
    struct progress_span span;
    bool has_cancelled;  /* Until the outermost activity ends, in case a step is tried again. */
    double latest_share; /* A step may have several rounds, but its share must not go back. */
} watcher;

void pcell_progress_watch(pcell_progress_function *function, void *context)
{
    watcher.function = function;
    watcher.context = context;
}

bool progress_is_watched(void)
{
    return watcher.function != NULL;
}

static const char *current_activity(void)
{
    return watcher.span.activity ? watcher.span.activity : "computing";
}

static pcell_status fail_while(const char *activity)
{
    return FAIL(PCELL_CANCELLED, "cancelled while %s", activity);
}

pcell_status progress_fail(void)
{
    return fail_while(current_activity());
}

static pcell_status tell(const char *activity, double share)
{
    if (!watcher.function)
        return PCELL_OK;
    if (!watcher.has_cancelled && watcher.function(watcher.context, activity, share))
        return PCELL_OK;
    watcher.has_cancelled = watcher.span.activity != NULL;
    return fail_while(activity);
}

static double share_of(uint64_t done, uint64_t total)
{
    return total > 0 ? (double)MIN(done, total) / (double)total : 0;
}

static double share_within(struct progress_span span, double part)
{
    return MIN(span.from + part * (span.to - span.from), span.to);
}

pcell_status progress_report(const char *activity, uint64_t done, uint64_t total)
{
    const double share = share_of(done, total);
    if (watcher.span.activity)
        watcher.span = (struct progress_span){activity, share, share, false};
    watcher.latest_share = share;
    return tell(activity, share);
}

pcell_status progress_pulse(double share_of_round)
{
    if (!watcher.span.activity)
        return tell(current_activity(), share_of_round);
    const double part = watcher.span.follows_rounds ? share_of_round : 0;
    watcher.latest_share = MAX(watcher.latest_share, share_within(watcher.span, part));
    return tell(current_activity(), watcher.latest_share);
}

struct progress_span progress_enter(const char *activity)
{
    const struct progress_span outer = watcher.span;
    if (outer.activity) {
        watcher.span.to = outer.from;
    } else {
        watcher.span = (struct progress_span){activity, 0, 1, false};
        watcher.latest_share = 0;
    }
    return outer;
}

void progress_leave(struct progress_span outer)
{
    watcher.span = outer;
    watcher.has_cancelled = watcher.has_cancelled && outer.activity;
}

struct progress_span progress_current(void)
{
    return watcher.span;
}

void progress_take_part(struct progress_span whole, size_t first, size_t count, size_t total)
{
    watcher.span.from = share_within(whole, share_of(first, total));
    watcher.span.to = share_within(whole, share_of(first + count, total));
    watcher.span.follows_rounds = false;
}

void progress_follow_round(void)
{
    watcher.span.follows_rounds = true;
}
