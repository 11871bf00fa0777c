
/* A segment of a batch in rows. An array that is not needed is a stand-in. */
PCELL_KERNEL void LANE_FUNCTION_NAME(pcell_share share, uint32_t wants_jacobians,
                                     PCELL_GLOBAL const double *all_inputs,
                                     PCELL_GLOBAL const double *all_parameters,
                                     PCELL_GLOBAL double *all_residuals,
                                     PCELL_GLOBAL double *all_jacobians)
{
    PCELL_GLOBAL const double *inputs = PCELL_PART(const double, share, 0, all_inputs);
    PCELL_GLOBAL const double *parameters = PCELL_PART(const double, share, 1, all_parameters);
    PCELL_GLOBAL double *residuals = PCELL_PART(double, share, 2, all_residuals);
    PCELL_GLOBAL double *jacobians = PCELL_PART(double, share, 3, all_jacobians);
    for (uint32_t row = pcell_thread(); row < pcell_count(share); row += pcell_threads())
        lane_evaluate(inputs + row * LANE_INPUTS, parameters + row * LANE_PARAMETERS,
                      residuals + row * LANE_RESIDUALS,
                      wants_jacobians ? jacobians + row * LANE_JACOBIANS : 0);
}
