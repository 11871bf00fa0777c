/* The two files that knn and match compare, brought to one type that the library computes in. */
#ifndef COMMANDS_VECTOR_SETS_H
#define COMMANDS_VECTOR_SETS_H

#include "commands/messages.h"

#include <pointcell/files.h>

struct vector_set {
    const char *path;
    pcell_array *array;
    pcell_vectors vectors;
    size_t non_finite_rows;
};

struct vector_sets {
    struct vector_set first;
    struct vector_set second;
    size_t dimensions; /* As in the files. */
    pcell_type type;   /* That of both views. */
};

/* To compare bits, the sets keep their bytes; else they keep their values. Warns of rows that can
 * match nothing. Whether or not it succeeds, free_sets() must follow. */
enum exit_status read_sets(struct vector_sets *sets, const char *const paths[2],
                           bool compares_bits);

void free_sets(struct vector_sets *sets);

/* Whether the CPU compares every pair of rows before an accelerator would have started. */
bool is_small_for_brute_force(const struct vector_sets *sets);

#endif
