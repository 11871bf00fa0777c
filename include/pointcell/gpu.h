/* The dialect in which one kernel text compiles as OpenCL C 1.2 and as CUDA. It is for kernels,
 * not for the host: the runtime puts it before every text, and nvcc takes it with -include.
 *
 *     PCELL_KERNEL void scale(pcell_share share, struct params params, PCELL_GLOBAL float *buffer)
 *     {
 *         PCELL_GLOBAL float *x = PCELL_PART(float, share, 0, buffer);
 *         for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads())
 *             x[i] *= params.factor;
 *     }
 *
 * One work-group runs each segment. After `share` come the mail, if the codelet has `gpu_replies`;
 * the parameter block, unless it is empty; and a pointer for each buffer but those that are
 * only for the CPU. PCELL_NO_DOUBLE is defined on a device without double. */
#ifndef POINTCELL_GPU_H
#define POINTCELL_GPU_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)

#pragma OPENCL FP_CONTRACT OFF

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define PCELL_GPU 1
#define PCELL_KERNEL __kernel
#define PCELL_GLOBAL __global
#define PCELL_SHARED __local /* Declares a work-group's memory, in a kernel. */
#define PCELL_LOCAL __local  /* Points into it. */

/* PoCL's work-groups end up sharing their memory if it is passed to a static function that stays
 * out of line, and inlining everything early can make its compiler abort. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define PCELL_FUNCTION
#else
#define PCELL_FUNCTION static inline __attribute__((always_inline))
#endif

#define pcell_group() ((uint32_t)get_group_id(0))
#define pcell_thread() ((uint32_t)get_local_id(0))
#define pcell_threads() ((uint32_t)get_local_size(0))
#define pcell_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define pcell_sqrt(x) sqrt(x)
#define pcell_float_bits(x) as_uint(x)
#define pcell_bits_float(x) as_float(x)
#define pcell_leading_zeros(x) ((uint32_t)clz((uint64_t)(x)))
#define pcell_high_product(a, b) mul_hi((uint64_t)(a), (uint64_t)(b))
#define pcell_popcount(x) popcount((uint32_t)(x))

/* These take four bytes as a word: their absolute differences, and their dot product plus `sum`. */
#define pcell_byte_gaps(a, b) as_uint(abs_diff(as_uchar4(a), as_uchar4(b)))
PCELL_FUNCTION uint32_t pcell_byte_dot(uint32_t a, uint32_t b, uint32_t sum)
{
    const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#define PCELL_NO_DOUBLE 1
#endif

#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define pcell_atomic_min(place, key) atom_min(place, key)
#else
#define pcell_atomic_min(place, key) this_device_has_no_64_bit_atomics
#endif

#elif defined(__CUDACC__)

#ifdef __CUDACC_RTC__ /* NVRTC has no system headers. */
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
#define INFINITY __uint_as_float(0x7f800000U)
#define NAN __uint_as_float(0x7fc00000U)

/* Nor has it compound literals, so the runtime puts this macro before each `(type){`. */
template <typename type> using pcell_type = type;
#define PCELL_LITERAL(type) pcell_type<type>
#else
#include <math.h>
#include <stdint.h>
#endif

#define PCELL_GPU 1
#define PCELL_KERNEL extern "C" __global__
#define PCELL_FUNCTION static __device__ __forceinline__
#define PCELL_GLOBAL
#define PCELL_SHARED __shared__
#define PCELL_LOCAL

#define pcell_group() blockIdx.x
#define pcell_thread() threadIdx.x
#define pcell_threads() blockDim.x
#define pcell_barrier() __syncthreads()
#define pcell_sqrt(x) sqrt(x)
#define pcell_float_bits(x) __float_as_uint(x)
#define pcell_bits_float(x) __uint_as_float(x)
#define pcell_leading_zeros(x) ((uint32_t)__clzll((long long)(x)))
#define pcell_high_product(a, b) __umul64hi(a, b)
#define pcell_popcount(x) ((uint32_t)__popc(x))
#define pcell_byte_gaps(a, b) __vabsdiffu4(a, b)
#define pcell_byte_dot(a, b, sum) __dp4a((uint32_t)(a), (uint32_t)(b), (uint32_t)(sum))
#define pcell_atomic_min(place, key) atomicMin((unsigned long long *)(place), key)

#else

#include <stdint.h>

#endif

/* The run of segments that one launch covers. Kernels read it through the calls below. */
typedef struct pcell_share {
    uint64_t first; /* Its first item. */
    uint64_t count; /* Its number of items. */
    uint64_t segment_length;
    /* For each role, the bytes from its pointer to the first segment's part, and from one part to
     * the next. Both are 0 for a whole input; a minimum has an offset. */
    uint64_t offset[12];
    uint64_t stride[12];
} pcell_share;

#ifdef PCELL_GPU

/* As in dispatch.h. It starts at zero, and mail[pcell_group()] is this segment's. */
typedef struct pcell_mail {
    uint64_t answer;
    int32_t status;
    uint32_t device;
} pcell_mail;

/* This segment's first item, and its number of items. */
#define pcell_first(share) ((share).first + pcell_group() * (share).segment_length)
#define pcell_count(share) pcell_items_left((share).count, (share).segment_length)

PCELL_FUNCTION uint64_t pcell_items_left(uint64_t count, uint64_t segment_length)
{
    const uint64_t left = count - pcell_group() * segment_length;
    return left < segment_length ? left : segment_length;
}

/* As in dispatch.h. It is a macro so that only the kernels that use it need 64-bit atomics. */
#define pcell_lower(place, key) pcell_lesser_key(pcell_atomic_min(place, key), key)

PCELL_FUNCTION uint64_t pcell_lesser_key(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* This segment's part of the buffer with the role at `index`, as a pointer to `type`. */
#define PCELL_PART(type, share, index, pointer)                                                    \
    ((PCELL_GLOBAL type *)((PCELL_GLOBAL char *)(pointer) + (share).offset[index] +                \
                           pcell_group() * (share).stride[index]))

#endif

#endif
