/* A checked request, as pairs of sets in host memory that libpointcell can match. */
#ifndef COMPAT_CVCUDA_BATCH_H
#define COMPAT_CVCUDA_BATCH_H

#include "compat/cvcuda/request.h"

#include <pointcell/match.h>

/* Each array has an entry for each sample. */
struct batch {
    size_t samples;
    pcell_match_pair *pairs;
    int32_t *stated_sizes[2]; /* As the caller gave them, so perhaps not within the capacity. */
    void **copies[2];         /* NULL for a set that is matched where it lies. */
};

/* The batch must start zeroed, and be freed even after a failure. */
NVCVStatus batch_gather(struct batch *batch, const struct request *request);

void batch_free(struct batch *batch);

/* Writes the matched batch to the request's outputs. */
NVCVStatus batch_deliver(const struct batch *batch, const struct request *request);

#endif
