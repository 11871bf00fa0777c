/* Searching an index that is divided among ranks: each searches its part, and they merge. */
#ifndef HOST_SHARDED_SEARCH_H
#define HOST_SHARDED_SEARCH_H

#include "host/search.h"

/* As search_within(). */
pcell_status sharded_search(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                            double radius, size_t memory_bytes, struct answers answers);

#endif
