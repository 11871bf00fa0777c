#ifndef RUNTIME_CUDA_STATUS_H
#define RUNTIME_CUDA_STATUS_H

#include "support/error.h"

#include <cuda_runtime_api.h>

/* The status for what a CUDA call returned. `action` completes "CUDA cannot". */
static inline pcell_status checked(cudaError_t error, const char *action)
{
    if (error == cudaSuccess)
        return PCELL_OK;
    cudaGetLastError(); /* Or the host's own next check on this thread would find it. */
    return FAIL(PCELL_ERROR_DEVICE, "CUDA cannot %s: %s (%s)", action, cudaGetErrorString(error),
                cudaGetErrorName(error));
}

#endif
