/* The two files that knn and match compare, brought to one type that the library computes in. */
#ifndef COMMANDS_VECTOR_SETS_H
#define COMMANDS_VECTOR_SETS_H

#include "commands/work.h"

#include <pointcell/files.h>

struct vector_set {
    const char *path;
    size_t file;           /* Which of the command's it is. */
    pcell_vectors vectors; /* On a cluster, those of the divided set are this rank's part. */
    size_t rows;           /* These two count the whole file. */
    size_t non_finite_rows;
    const void *as_read; /* What the shelf holds of it. */
};

struct vector_sets {
    struct vector_set first;
    struct vector_set second;
    size_t dimensions; /* As in the files. */
    pcell_type type;   /* That of both views. */
};

/* To compare bits, the sets keep their bytes; else they keep their values. Warns of rows that can
 * match nothing. The ranks of a cluster each read a part of `divided_file`. */
enum exit_status read_sets(struct work *work, size_t divided_file, bool compares_bits,
                           struct vector_sets *sets);

/* About what an index of them, or prepared descriptors, take: a copy, and a packed one. */
static inline size_t prepared_bytes(pcell_vectors vectors)
{
    return 2 * vectors.count * vectors.dimensions * pcell_type_bytes(vectors.type);
}

/* Whether the CPU compares every pair of rows before an accelerator would have started. */
bool is_small_for_brute_force(const struct vector_sets *sets);

#endif
