#define LANE_BYTES 4
#define LANE_COUNT 1
#define APPLY scalar_floats
#include "tests/kernels/lanes/apply.h"
