/* What is behind <pointcell/memory.h>: the host's memory alone, or CUDA's unified addresses. */
#ifndef RUNTIME_ADDRESS_SPACE_H
#define RUNTIME_ADDRESS_SPACE_H

#include <pointcell/memory.h>

struct row_copy {
    char *to;
    size_t to_stride;
    const char *from;
    size_t from_stride;
    size_t row_bytes;
    size_t rows;
};

struct address_space {
    pcell_status (*wait)(pcell_stream stream);
    bool (*is_on_device)(const void *address);
    pcell_status (*copy)(const struct row_copy *copy, pcell_stream stream);
    pcell_status (*allocate)(size_t bytes, void **memory);
    void (*release)(void *memory);
};

/* NULL if there is no CUDA device. It does not start StarPU. */
const struct address_space *cuda_address_space(void);

#endif
