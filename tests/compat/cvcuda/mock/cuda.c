#include "tests/compat/cvcuda/mock/cuda_runtime_api.h"

#include "runtime/address_space.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { MOST_WAITING_COPIES = 16, ALIGNMENT = 256 };

struct CUstream_st {
    struct row_copy waiting[MOST_WAITING_COPIES];
    size_t count;
};

static struct CUstream_st the_stream;
static int device_count = 1;
static int copies_before_failure = -1;

/* Its addresses are mapped without access, and what they hold is kept elsewhere. */
static struct {
    char *addresses;
    char contents[MOCK_DEVICE_BYTES];
    size_t used_bytes;
} device;

cudaStream_t mock_stream(void)
{
    return &the_stream;
}

void mock_remove_device(void)
{
    device_count = 0;
}

void mock_fail_copy_after(int successes)
{
    copies_before_failure = successes;
}

cudaError_t cudaGetLastError(void)
{
    return cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid value";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = device_count;
    return cudaSuccess;
}

static bool is_on_device(const void *address)
{
    return (uintptr_t)address - (uintptr_t)device.addresses < device.used_bytes;
}

static char *contents_at(const char *address)
{
    return is_on_device(address) ? device.contents + (address - device.addresses) : (char *)address;
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags)
{
    (void)flags;
    if (!device.addresses)
        device.addresses =
            mmap(NULL, MOCK_DEVICE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (device.addresses == MAP_FAILED || bytes > MOCK_DEVICE_BYTES - device.used_bytes)
        return cudaErrorMemoryAllocation;
    *memory = device.addresses + device.used_bytes;
    device.used_bytes += howmany(bytes, ALIGNMENT) * ALIGNMENT;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    if (!is_on_device(memory))
        abort();
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address)
{
    attributes->type = is_on_device(address) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    (void)kind;
    if (stream != &the_stream || stream->count == MOST_WAITING_COPIES)
        return cudaErrorInvalidValue;
    if (width > MIN(to_pitch, from_pitch) || copies_before_failure-- == 0)
        return cudaErrorInvalidValue;
    stream->waiting[stream->count++] =
        (struct row_copy){to, to_pitch, from, from_pitch, width, height};
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    if (stream != &the_stream)
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < stream->count; i++) {
        const struct row_copy *copy = &stream->waiting[i];
        for (size_t row = 0; row < copy->rows; row++)
            memcpy(contents_at(copy->to + row * copy->to_stride),
                   contents_at(copy->from + row * copy->from_stride), copy->row_bytes);
    }
    stream->count = 0;
    return cudaSuccess;
}
