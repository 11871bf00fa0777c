/* The caller's own CUDA memory and streams, on the calling thread's current device. */
#include "runtime/address_space.h"
#include "runtime/cuda_status.h"

static pcell_status wait_for(pcell_stream stream)
{
    return checked(cudaStreamSynchronize(stream), "finish the stream's work");
}

static bool is_on_device(const void *address)
{
    struct cudaPointerAttributes attributes;
    if (checked(cudaPointerGetAttributes(&attributes, address), "place an address") != PCELL_OK)
        return false;
    return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
}

/* CUDA is slow at many short rows, so rows without gaps go as one block. */
static cudaError_t start_copy(const struct row_copy *copy, pcell_stream stream)
{
    if (copy->to_stride == copy->row_bytes && copy->from_stride == copy->row_bytes)
        return cudaMemcpyAsync(copy->to, copy->from, copy->rows * copy->row_bytes,
                               cudaMemcpyDefault, stream);
    return cudaMemcpy2DAsync(copy->to, copy->to_stride, copy->from, copy->from_stride,
                             copy->row_bytes, copy->rows, cudaMemcpyDefault, stream);
}

static pcell_status copy_rows(const struct row_copy *copy, pcell_stream stream)
{
    TRY(checked(start_copy(copy, stream), "start a copy"));
    return wait_for(stream);
}

static pcell_status allocate(size_t bytes, void **memory)
{
    const cudaError_t error = cudaMallocManaged(memory, bytes, cudaMemAttachGlobal);
    const pcell_status status = checked(error, "allocate managed memory");
    return error == cudaErrorMemoryAllocation ? PCELL_ERROR_MEMORY : status;
}

static void release(void *memory)
{
    cudaFree(memory);
}

const struct address_space *cuda_address_space(void)
{
    static const struct address_space unified = {
        .wait = wait_for,
        .is_on_device = is_on_device,
        .copy = copy_rows,
        .allocate = allocate,
        .release = release,
    };
    int count = 0;
    const pcell_status status = checked(cudaGetDeviceCount(&count), "list its devices");
    return status == PCELL_OK && count > 0 ? &unified : NULL;
}
