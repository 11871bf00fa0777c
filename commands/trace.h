/* A lease's tasks as a timeline, in the trace format that Chrome and Perfetto open. */
#ifndef COMMANDS_TRACE_H
#define COMMANDS_TRACE_H

#include "commands/messages.h"

#include <pointcell/workers.h>

/* Does nothing if `path` is NULL. */
enum exit_status write_trace(const pcell_lease *lease, const char *path);

#endif
