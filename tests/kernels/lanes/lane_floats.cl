#define LANE_BYTES 4
#define LANE_COUNT 1
#define APPLY lane_floats
#include "tests/kernels/lanes/apply.h"
