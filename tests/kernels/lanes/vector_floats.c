#include "kernels/simd.h"

#define LANE_BYTES 4
#define LANE_COUNT LANES
#define APPLY KERNEL(vector_floats)
#include "tests/kernels/lanes/apply.h"
