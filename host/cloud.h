/* The caller's points, surveyed: which rows are usable, and roughly where they lie. */
#ifndef HOST_CLOUD_H
#define HOST_CLOUD_H

#include "codelets/rows.h"

struct cloud {
    const char *name; /* For messages. */
    struct rows rows;
    pcell_buffer *usable; /* A bitmap. */
    pcell_buffer *starts; /* A uint32_t for each segment: the usable rows before it. */
    size_t count;         /* Of usable rows. */

    /* From a sample of the usable rows, so neither stray points nor skipped rows move them. */
    double origin[3]; /* The median on each axis. */
    double radius;    /* Holds three quarters of the points. Never 0. */
};

enum { USABLE_WORD_BITS = 64 };

/* `usable` is the memory of a cloud's bitmap, which a loop need ask for only once. */
static inline bool row_is_usable(const uint64_t *usable, size_t row)
{
    return usable[row / USABLE_WORD_BITS] >> (row % USABLE_WORD_BITS) & 1;
}

/* `points` must outlive the cloud. Free the cloud whether or not this succeeds. */
pcell_status cloud_survey(pcell_lease *lease, pcell_points points, const char *name,
                          struct cloud *cloud);

/* The same, but every finite row is usable, however many are at (0, 0, 0). */
pcell_status cloud_survey_finite(pcell_lease *lease, pcell_points points, const char *name,
                                 struct cloud *cloud);

/* Makes the rows over `distance` from the origin unusable. A slow pass, for when they have done
 * harm. */
void cloud_skip_beyond(struct cloud *cloud, double distance);

void cloud_free(struct cloud *cloud);

#endif
