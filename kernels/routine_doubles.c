#define LANE_BYTES 8
#include "kernels/interpreter.h"

void KERNEL(routine_doubles)(const struct routine *routine, const struct planes *planes,
                             void *scratch)
{
    run_routine(routine, planes, scratch);
}
