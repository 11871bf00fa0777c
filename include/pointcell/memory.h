/* Bringing arrays from a CUDA device to the computing calls, which take host memory, and back.
 *
 * These calls work on any machine. Without the CUDA back end, or without a CUDA device, all memory
 * counts as the host's and streams are ignored.
 */
#ifndef POINTCELL_MEMORY_H
#define POINTCELL_MEMORY_H

#include <pointcell/status.h>

#include <stdbool.h>
#include <stddef.h>

/* The same type as cudaStream_t. NULL is CUDA's default stream. */
typedef struct CUstream_st *pcell_stream;

/* Returns once the work that is in the stream has ended. */
PCELL_API pcell_status pcell_stream_wait(pcell_stream stream);

/* Is the address in a device's own memory, or in memory that CUDA moves on demand? */
PCELL_API bool pcell_memory_is_on_device(const void *address);

/* Copies rows after the stream's earlier work, and returns once they have arrived. Either side may
 * be on the host or on a device. A stride is in bytes, and is at least `row_bytes`. */
PCELL_API pcell_status pcell_memory_copy(void *to, size_t to_stride, const void *from,
                                         size_t from_stride, size_t row_bytes, size_t rows,
                                         pcell_stream stream);

/* Allocates memory that both the host and the CUDA devices can address. It is not cleared. */
PCELL_API pcell_status pcell_memory_allocate(size_t bytes, void **memory);

PCELL_API void pcell_memory_free(void *memory);

#endif
