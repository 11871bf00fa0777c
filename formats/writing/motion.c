#include "formats/writing/motion.h"

#include "support/error.h"
#include "support/view.h"

#include <math.h>

/* A matrix that has been inverted carries rounding errors in its last row. */
static const double LAST_ROW_TOLERANCE = 1e-9;

static double dot(const double first[3], const double second[3])
{
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

static void cross(const double first[3], const double second[3], double product[3])
{
    product[0] = first[1] * second[2] - first[2] * second[1];
    product[1] = first[2] * second[0] - first[0] * second[2];
    product[2] = first[0] * second[1] - first[1] * second[0];
}

pcell_status motion_check(const pcell_transform *transform)
{
    const pcell_transform identity = pcell_identity();
    for (size_t column = 0; column < 4; column++) {
        for (size_t row = 0; row < 4; row++) {
            if (!isfinite(transform->m[row][column]))
                return FAIL(PCELL_ERROR_ARGUMENT, "the transform is not finite");
        }
        if (fabs(transform->m[3][column] - identity.m[3][column]) > LAST_ROW_TOLERANCE)
            return FAIL(PCELL_ERROR_ARGUMENT, "the transform's last row is not 0 0 0 1; if it "
                                              "holds the translation, transpose the matrix");
    }
    return PCELL_OK;
}

static bool is_identity(const pcell_transform *transform)
{
    const pcell_transform identity = pcell_identity();
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 4; column++) {
            if (transform->m[row][column] != identity.m[row][column])
                return false;
        }
    }
    return true;
}

/* The cofactors are the inverse transpose times the determinant, and need no division. */
static void find_normal_matrix(const pcell_transform *transform, double matrix[3][3])
{
    for (size_t row = 0; row < 3; row++)
        cross(transform->m[(row + 1) % 3], transform->m[(row + 2) % 3], matrix[row]);
    const bool is_mirror = dot(transform->m[0], matrix[0]) < 0;
    for (size_t row = 0; row < 3 && is_mirror; row++) {
        for (size_t column = 0; column < 3; column++)
            matrix[row][column] = -matrix[row][column];
    }
}

struct motion motion_of(const pcell_transform *transform)
{
    struct motion motion = {.transform = transform ? *transform : pcell_identity()};
    motion.is_still = is_identity(&motion.transform);
    find_normal_matrix(&motion.transform, motion.for_normals);
    return motion;
}

void motion_move_position(const struct motion *motion, pcell_points positions, size_t row,
                          double moved[3])
{
    double position[3];
    view_read(positions, row, position);
    for (size_t axis = 0; axis < 3; axis++) {
        const double *line = motion->transform.m[axis];
        moved[axis] = motion->is_still ? position[axis] : dot(line, position) + line[3];
    }
}

void motion_turn_normal(const struct motion *motion, pcell_points normals, size_t row,
                        double turned[3])
{
    if (motion->is_still) {
        view_read(normals, row, turned);
        return;
    }
    double normal[3];
    view_read(normals, row, normal);
    for (size_t axis = 0; axis < 3; axis++)
        turned[axis] = dot(motion->for_normals[axis], normal);

    const double squared_length = dot(turned, turned);
    const double gain = squared_length > 0 ? sqrt(dot(normal, normal) / squared_length) : 1;
    for (size_t axis = 0; axis < 3; axis++)
        turned[axis] *= gain;
}
