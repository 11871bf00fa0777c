/* The kernels that are compiled twice. The includer defines `real`, REAL_DEPTH and REAL_KERNEL. */
#include "kernels/simd.h"

/* Tells the vectoriser that an output is either apart from the inputs, or the very same. */
#ifdef __clang__
/* Clang takes that for a demand, and warns where it then keeps a loop as it is. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

#include "compat/cv/kernels/maps.h"
#include "compat/cv/kernels/normal.h"
#include "compat/cv/kernels/reductions.h"
#include "compat/cv/kernels/uniform.h"
