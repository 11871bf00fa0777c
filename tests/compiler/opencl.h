/* Running emitted OpenCL text as a user would, without the library. */
#ifndef TESTS_COMPILER_OPENCL_H
#define TESTS_COMPILER_OPENCL_H

#include "tests/compiler/evaluation.h"

/* Both use the first device, and fail the test if the text has no kernel of that name. */
void build_in_opencl(const char *text, const char *name);
void run_in_opencl(const char *text, const char *name, struct samples samples,
                   struct results results);

#endif
