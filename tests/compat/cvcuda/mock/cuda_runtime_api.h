/* A mock of the few CUDA calls that move memory, stricter than CUDA: the host faults if it touches
 * the device's memory, and nothing in the stream happens until it is waited for. */
#ifndef TESTS_COMPAT_CVCUDA_MOCK_CUDA_RUNTIME_API_H
#define TESTS_COMPAT_CVCUDA_MOCK_CUDA_RUNTIME_API_H

#include <stddef.h>

typedef struct CUstream_st *cudaStream_t;

typedef enum { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation } cudaError_t;
enum cudaMemcpyKind { cudaMemcpyDefault };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum { cudaMemAttachGlobal = 1 };

struct cudaPointerAttributes {
    enum cudaMemoryType type;
};

cudaError_t cudaGetLastError(void);
const char *cudaGetErrorName(cudaError_t error);
#define cudaGetErrorString cudaGetErrorName

cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags);
cudaError_t cudaFree(void *memory);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

enum { MOCK_DEVICE_BYTES = 2 << 20 };

/* The only valid stream. Even NULL is refused, so that a call that drops the caller's shows. */
cudaStream_t mock_stream(void);

void mock_remove_device(void);

/* Lets this many copies start, and fails the one after. */
void mock_fail_copy_after(int successes);

#endif
