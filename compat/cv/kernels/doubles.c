typedef double real;
#define REAL_DEPTH CV_64F
#define REAL_KERNEL(name) KERNEL(name##_doubles)

#include "compat/cv/kernels/typed.h"
