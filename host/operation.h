/* What a long public call sets on its thread while it works, and puts back afterwards. */
#ifndef HOST_OPERATION_H
#define HOST_OPERATION_H

#include "support/float_mode.h"
#include "support/progress.h"

struct operation {
    float_mode callers_mode;
    struct progress_span outer_span;
};

/* `activity` is what a watcher of progress is told. */
static inline struct operation operation_begin(const char *activity)
{
    return (struct operation){float_mode_enter(), progress_enter(activity)};
}

static inline void operation_end(struct operation operation)
{
    progress_leave(operation.outer_span);
    float_mode_leave(operation.callers_mode);
}

#endif
