#include "runtime/address_space.h"

#include "support/error.h"
#include "support/memory.h"

#include <pthread.h>
#include <string.h>

/* ---- The host alone ---- */

static pcell_status wait_for_nothing(pcell_stream stream)
{
    (void)stream;
    return PCELL_OK;
}

static bool is_never_on_device(const void *address)
{
    (void)address;
    return false;
}

static pcell_status copy_on_host(const struct row_copy *copy, pcell_stream stream)
{
    (void)stream;
    for (size_t row = 0; row < copy->rows; row++)
        memcpy(copy->to + row * copy->to_stride, copy->from + row * copy->from_stride,
               copy->row_bytes);
    return PCELL_OK;
}

static pcell_status allocate_on_host(size_t bytes, void **memory)
{
    *memory = memory_aligned(bytes, 1);
    return *memory ? PCELL_OK : PCELL_ERROR_MEMORY;
}

static const struct address_space host_alone = {
    .wait = wait_for_nothing,
    .is_on_device = is_never_on_device,
    .copy = copy_on_host,
    .allocate = allocate_on_host,
    .release = memory_free,
};

/* ---- The choice ---- */

static const struct address_space *with_devices;

static void look_for_devices(void)
{
#ifdef HAVE_CUDA
    with_devices = cuda_address_space();
#endif
}

/* Chosen once, so that memory goes back to where it came from, even while CUDA is unloading. */
static const struct address_space *space(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_for_devices);
    return with_devices ? with_devices : &host_alone;
}

/* ---- The public calls ---- */

pcell_status pcell_stream_wait(pcell_stream stream)
{
    return space()->wait(stream);
}

bool pcell_memory_is_on_device(const void *address)
{
    return space()->is_on_device(address);
}

pcell_status pcell_memory_copy(void *to, size_t to_stride, const void *from, size_t from_stride,
                               size_t row_bytes, size_t rows, pcell_stream stream)
{
    if (rows == 0 || row_bytes == 0)
        return PCELL_OK;
    if (!to || !from)
        return FAIL(PCELL_ERROR_ARGUMENT, "cannot copy %s NULL", to ? "from" : "to");
    if (to_stride < row_bytes || from_stride < row_bytes)
        return FAIL(PCELL_ERROR_ARGUMENT, "rows of %zu bytes cannot have strides of %zu and %zu",
                    row_bytes, to_stride, from_stride);
    const struct row_copy copy = {to, to_stride, from, from_stride, row_bytes, rows};
    return space()->copy(&copy, stream);
}

pcell_status pcell_memory_allocate(size_t bytes, void **memory)
{
    if (!memory)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the memory is NULL");
    *memory = NULL;
    return space()->allocate(bytes > 0 ? bytes : 1, memory);
}

void pcell_memory_free(void *memory)
{
    if (memory)
        space()->release(memory);
}
