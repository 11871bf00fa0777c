// Ceres' automatic derivatives of examples/snavely.residual, behind C functions, for cost.c.
// bench/prepare builds it.
#include <ceres/autodiff_cost_function.h>
#include <ceres/rotation.h>
#include <ceres/version.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace
{

constexpr int RESIDUALS = 2;
constexpr int CAMERA = 9;
constexpr int POINT = 3;

struct Reprojection {
    double observed[RESIDUALS];

    template <typename T> bool operator()(const T *camera, const T *point, T *residuals) const
    {
        T seen[POINT];
        ceres::AngleAxisRotatePoint(camera, point, seen);
        for (int axis = 0; axis < POINT; axis++)
            seen[axis] += camera[3 + axis];

        const T x = -seen[0] / seen[2];
        const T y = -seen[1] / seen[2];
        const T radius_squared = x * x + y * y;
        const T distortion = 1.0 + radius_squared * (camera[7] + camera[8] * radius_squared);
        const T magnification = camera[6] * distortion;
        residuals[0] = magnification * x - observed[0];
        residuals[1] = magnification * y - observed[1];
        return true;
    }
};

using Cost = ceres::AutoDiffCostFunction<Reprojection, RESIDUALS, CAMERA, POINT>;

// One for each observation, as in a ceres::Problem.
std::vector<std::unique_ptr<ceres::CostFunction>> costs;

} // namespace

extern "C" const char *ceres_version()
{
    return CERES_VERSION_STRING;
}

extern "C" void ceres_observe(const double *observed, size_t count)
{
    for (size_t i = 0; i < count; i++, observed += RESIDUALS)
        costs.push_back(std::make_unique<Cost>(new Reprojection{{observed[0], observed[1]}}));
}

// Each array has a row for each observation.
extern "C" void ceres_evaluate(const double *parameters, double *residuals, double *jacobians)
{
    for (const auto &cost : costs) {
        const double *blocks[] = {parameters, parameters + CAMERA};
        double *block_jacobians[] = {jacobians, jacobians + RESIDUALS * CAMERA};
        cost->Evaluate(blocks, residuals, block_jacobians);
        parameters += CAMERA + POINT;
        residuals += RESIDUALS;
        jacobians += RESIDUALS * (CAMERA + POINT);
    }
}
