typedef float real;
#define REAL_DEPTH CV_32F
#define REAL_KERNEL(name) KERNEL(name##_floats)

#include "compat/cv/kernels/typed.h"
