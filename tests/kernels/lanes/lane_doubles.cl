#define LANE_BYTES 8
#define LANE_COUNT 1
#define APPLY lane_doubles
#include "tests/kernels/lanes/apply.h"
