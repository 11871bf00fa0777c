
/* The last few evaluations are copied into planes that are one vector long. */
static __attribute__((noinline)) void
lane_evaluate_few(size_t count, size_t stride, const lane_scalar *inputs,
                  const lane_scalar *parameters, lane_scalar *residuals, lane_scalar *jacobians)
{
    const size_t bytes = count * sizeof(lane_scalar);
    lane_scalar few_inputs[LANE_INPUTS + 1][LANE_COUNT] = {{0}};
    lane_scalar few_parameters[LANE_PARAMETERS + 1][LANE_COUNT] = {{0}};
    lane_scalar few_residuals[LANE_RESIDUALS][LANE_COUNT];
    lane_scalar few_jacobians[LANE_JACOBIANS + 1][LANE_COUNT];
    for (size_t i = 0; i != LANE_INPUTS; i++)
        __builtin_memcpy(few_inputs[i], inputs + i * stride, bytes);
    for (size_t i = 0; i != LANE_PARAMETERS; i++)
        __builtin_memcpy(few_parameters[i], parameters + i * stride, bytes);

    lane_evaluate(LANE_COUNT, (lane_scalar *)few_inputs, (lane_scalar *)few_parameters,
                  (lane_scalar *)few_residuals, jacobians ? (lane_scalar *)few_jacobians : NULL);

    for (size_t i = 0; i != LANE_RESIDUALS; i++)
        __builtin_memcpy(residuals + i * stride, few_residuals[i], bytes);
    for (size_t i = 0; jacobians && i != LANE_JACOBIANS; i++)
        __builtin_memcpy(jacobians + i * stride, few_jacobians[i], bytes);
}

void LANE_FUNCTION_NAME(size_t count, size_t stride, const lane_scalar *inputs,
                        const lane_scalar *parameters, lane_scalar *residuals,
                        lane_scalar *jacobians)
{
    for (; count >= LANE_COUNT; count -= LANE_COUNT) {
        lane_evaluate(stride, inputs, parameters, residuals, jacobians);
        inputs = inputs ? inputs + LANE_COUNT : NULL;
        parameters = parameters ? parameters + LANE_COUNT : NULL;
        residuals += LANE_COUNT;
        jacobians = jacobians ? jacobians + LANE_COUNT : NULL;
    }
    if (count > 0)
        lane_evaluate_few(count, stride, inputs, parameters, residuals, jacobians);
}
