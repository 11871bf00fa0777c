/* Checking the caller's vectors, and choosing how to measure them. */
#ifndef HOST_VECTORS_H
#define HOST_VECTORS_H

#include "codelets/scans.h"

enum { MOST_DIMENSIONS = 1 << 16, MOST_VECTORS = INT32_MAX - 4096 };
enum { DEFAULT_MEMORY_BYTES = 64 << 20 };

/* Checks a view, but not its numbers, and fills in a stride of 0. `name` is for the message. */
pcell_status vectors_check(pcell_vectors *vectors, const char *name);

/* Refuses numbers so large that a distance could overflow. */
pcell_status vectors_check_range(pcell_lease *lease, pcell_vectors vectors, const char *name);

/* The same, for the part of a set that starts with `first_row`. */
pcell_status vectors_check_part_range(pcell_lease *lease, pcell_vectors part, size_t first_row,
                                      const char *name);

/* Refuses sets whose types or dimensions differ. */
pcell_status vectors_check_alike(pcell_vectors a, const char *a_name, pcell_vectors b,
                                 const char *b_name);

/* With the fastest filter. */
struct space vectors_space(pcell_vectors vectors, enum measure measure);

static inline size_t vectors_row_bytes(pcell_vectors vectors)
{
    return vectors.dimensions * pcell_type_bytes(vectors.type);
}

/* Up to `count` of a checked view's rows. */
static inline pcell_vectors vectors_part(pcell_vectors vectors, size_t first, size_t count)
{
    vectors.data = (const char *)vectors.data + first * vectors.stride;
    vectors.count = vectors.count - first < count ? vectors.count - first : count;
    return vectors;
}

/* Copies a checked view's rows to ones `stride` apart, and fills the gaps with zeros. */
void vectors_copy(pcell_vectors vectors, char *rows, size_t stride);

#endif
