#include "support/progress.h"

#include "support/error.h"

#include <pointcell/progress.h>

#include <sys/param.h>

static _Thread_local struct {
    pcell_progress_function *function;
    void *context;
} watcher;

void pcell_progress_watch(pcell_progress_function *function, void *context)
{
    watcher.function = function;
    watcher.context = context;
}

pcell_status progress_report(const char *activity, uint64_t done, uint64_t total)
{
    if (!watcher.function)
        return PCELL_OK;
    const double share = total > 0 ? (double)MIN(done, total) / (double)total : 0;
    if (watcher.function(watcher.context, activity, share))
        return PCELL_OK;
    return FAIL(PCELL_CANCELLED, "cancelled while %s", activity);
}
