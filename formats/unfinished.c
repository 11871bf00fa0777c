#include "formats/unfinished.h"

#include <pointcell/files.h>

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_ENTRIES = 256 };
enum entry_state { VACANT, BUSY, LISTED };

/* Static and lock-free, since a handler may interrupt any of this. */
static struct unfinished {
    atomic_int state;
    pid_t process; /* A forked child must leave its parent's files alone. */
    char path[PATH_MAX];
} entries[MOST_ENTRIES];

static bool change_state(struct unfinished *entry, int from, int to)
{
    return atomic_compare_exchange_strong(&entry->state, &from, to);
}

struct unfinished *unfinished_list(const char *path)
{
    for (struct unfinished *entry = entries; entry < entries + MOST_ENTRIES; entry++) {
        if (!change_state(entry, VACANT, BUSY))
            continue;
        entry->process = getpid();
        snprintf(entry->path, sizeof entry->path, "%s", path);
        entry->state = LISTED;
        return entry;
    }
    return NULL;
}

void unfinished_strike(struct unfinished *entry)
{
    if (entry)
        change_state(entry, LISTED, VACANT);
}

void pcell_abandon_writes(void)
{
    const int callers_errno = errno;
    for (struct unfinished *entry = entries; entry < entries + MOST_ENTRIES; entry++) {
        if (!change_state(entry, LISTED, BUSY))
            continue;
        if (entry->process == getpid())
            unlink(entry->path);
        entry->state = LISTED;
    }
    errno = callers_errno;
}
