
PCELL_KERNEL void LANE_FUNCTION_NAME(uint64_t count, PCELL_GLOBAL const double *inputs,
                                     PCELL_GLOBAL const double *parameters,
                                     PCELL_GLOBAL double *residuals, PCELL_GLOBAL double *jacobians)
{
    const uint64_t row = (uint64_t)pcell_group() * pcell_threads() + pcell_thread();
    if (row >= count)
        return;
    lane_evaluate(inputs + row * LANE_INPUTS, parameters + row * LANE_PARAMETERS,
                  residuals + row * LANE_RESIDUALS,
                  jacobians ? jacobians + row * LANE_JACOBIANS : jacobians);
}
