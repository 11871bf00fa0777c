#include "kernels/simd.h"

#define LANE_BYTES 8
#define LANE_COUNT (LANES / 2)
#define APPLY KERNEL(vector_doubles)
#include "tests/kernels/lanes/apply.h"
