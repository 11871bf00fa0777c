/* What the queries of an index have in common. */
#ifndef HOST_SEARCH_H
#define HOST_SEARCH_H

#include "codelets/trees.h"
#include "host/query.h"
#include "host/set.h"
#include "host/shard.h"

struct pcell_index {
    pcell_vectors shape; /* Of the base, without its data. */
    pcell_search_path path;
    size_t memory_bytes;
    size_t count; /* No query has more neighbours on this rank. */
    struct tree_buffers tree;
    struct set set;
    struct shard shard;
};

static inline size_t search_most_neighbors(const pcell_index *index)
{
    return index->shard.cluster ? index->shard.all_rows : index->count;
}

/* As pcell_index_build(), for a base that may be this rank's part of one. */
pcell_status search_build(pcell_lease *lease, pcell_vectors base, struct shard shard,
                          const pcell_index_options *options, pcell_index **index);

/* The last step of a public query, by which a failure reaches the index's other ranks. */
pcell_status search_conclude(const pcell_index *index, pcell_status status);

/* Checks all that a query call is given, and fills in the queries' stride. */
pcell_status search_check(pcell_lease *lease, const pcell_index *index, pcell_vectors *queries,
                          double radius, pcell_neighbors answers);

/* Finds `answers.width` neighbours for each of the checked queries. */
pcell_status search_within(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                           double radius, size_t memory_bytes, struct answers answers);

/* The same, among this rank's rows alone. */
pcell_status search_own_rows(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                             double radius, size_t memory_bytes, struct answers answers);

#endif
