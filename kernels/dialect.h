/* Lets a header compile for the host as well as under pointcell/gpu.h. */
#ifndef KERNELS_DIALECT_H
#define KERNELS_DIALECT_H

#ifdef PCELL_GPU

#define INLINE PCELL_FUNCTION
#define UNROLL _Pragma("unroll")

#else

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 32")
#define PCELL_GLOBAL

#endif

#endif
