/* The table of function codes. Entries never change or go away, so reading takes no lock. */
#ifndef RUNTIME_TABLE_H
#define RUNTIME_TABLE_H

#include <pointcell/dispatch.h>

enum { TABLE_SIZE = 1024 };

/* The codelet with this code, or NULL. */
const pcell_codelet *table_lookup(pcell_code code);

/* The kinds of accelerator that it has a kernel for. */
static inline unsigned codelet_kernel_kinds(const pcell_codelet *codelet)
{
    if (codelet->gpu)
        return PCELL_DEVICE_OPENCL | PCELL_DEVICE_CUDA;
    return codelet->cuda_image ? PCELL_DEVICE_CUDA : 0;
}

static inline size_t codelet_buffer_count(const pcell_codelet *codelet)
{
    size_t count = 0;
    while (count < PCELL_MAX_BUFFERS && codelet->roles[count] != PCELL_ROLE_NONE)
        count++;
    return count;
}

#endif
