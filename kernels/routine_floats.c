#define LANE_BYTES 4
#include "kernels/interpreter.h"

void KERNEL(routine_floats)(const struct routine *routine, const struct planes *planes,
                            void *scratch)
{
    run_routine(routine, planes, scratch);
}
