/* All pairs of the descriptor files in a folder, as the lines of jobs. */
#ifndef BATCH_PAIRS_H
#define BATCH_PAIRS_H

#include <pointcell/match.h>

struct pairs {
    size_t file_count;
    struct dirent **files; /* Sorted by name. */
    char *options;         /* As they end each line. */
};

/* Close it whether or not this succeeds. */
pcell_status pairs_open(struct pairs *pairs, const char *folder,
                        const pcell_match_options *options);
void pairs_close(struct pairs *pairs);

static inline size_t pairs_count(const struct pairs *pairs)
{
    return pairs->file_count * (pairs->file_count - 1) / 2;
}

/* In order of the first file, and then of the second. For memory_free(); NULL without memory. */
char *pairs_line(const struct pairs *pairs, size_t pair);

#endif
