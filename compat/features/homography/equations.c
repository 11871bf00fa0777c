#include "compat/features/homography/equations.h"

enum { INVERSE_ITERATIONS = 30, ROUNDINGS_IN_SOLVING = 40, CLEAR_MARGIN = 10 };

/* Symmetric or triangular, in its lower half. */
struct matrix {
    double at[ENTRIES][ENTRIES];
};

/* The equations' matrix divided by `unit`, with `shift` then added to its diagonal. */
static struct matrix assemble(const struct equations *equations, double unit, double shift)
{
    static const size_t product_at[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};
    struct matrix matrix = {0};
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            const size_t product = product_at[i][j];
            matrix.at[i][j] = matrix.at[3 + i][3 + j] = equations->plain[product] / unit;
            matrix.at[6 + i][j] = -equations->times_u[product] / unit;
            matrix.at[6 + i][3 + j] = -equations->times_v[product] / unit;
            matrix.at[6 + i][6 + j] = equations->times_squares[product] / unit;
        }
    }
    for (size_t i = 0; i < ENTRIES; i++)
        matrix.at[i][i] += shift;
    return matrix;
}

static double trace_of(const struct equations *equations)
{
    const struct matrix matrix = assemble(equations, 1, 0);
    double trace = 0;
    for (size_t i = 0; i < ENTRIES; i++)
        trace += matrix.at[i][i];
    return trace;
}

/* Closes the open direction, along which a model only changes its scale. */
static void fix_scale(struct matrix *matrix, const struct homography *model)
{
    for (size_t row = 0; row < ENTRIES; row++)
        for (size_t col = 0; col <= row; col++)
            matrix->at[row][col] += model->entries[row] * model->entries[col];
}

/* Cholesky's method, in place. */
static bool factorise(struct matrix *matrix)
{
    for (size_t row = 0; row < ENTRIES; row++) {
        for (size_t col = 0; col <= row; col++) {
            double rest = matrix->at[row][col];
            for (size_t i = 0; i < col; i++)
                rest -= matrix->at[row][i] * matrix->at[col][i];
            if (col == row && !(rest > 0))
                return false;
            matrix->at[row][col] = col == row ? sqrt(rest) : rest / matrix->at[col][col];
        }
    }
    return true;
}

static void substitute(const struct matrix *factor, double vector[ENTRIES])
{
    for (size_t row = 0; row < ENTRIES; row++) {
        for (size_t col = 0; col < row; col++)
            vector[row] -= factor->at[row][col] * vector[col];
        vector[row] /= factor->at[row][row];
    }
    for (size_t col = ENTRIES; col-- > 0;) {
        for (size_t row = col + 1; row < ENTRIES; row++)
            vector[col] -= factor->at[row][col] * vector[row];
        vector[col] /= factor->at[col][col];
    }
}

/* Returns the length that it had. */
static double make_unit(struct homography *model)
{
    double squares = 0;
    for (size_t i = 0; i < ENTRIES; i++)
        squares += model->entries[i] * model->entries[i];
    const double length = sqrt(squares);
    for (size_t i = 0; i < ENTRIES; i++)
        model->entries[i] /= length;
    return length;
}

/* By inverse iteration. Gives 0 for a matrix that is not positive definite. */
static double least_eigenvalue(struct matrix matrix, struct homography *eigenvector)
{
    /* No mirror, turn or swap of axes is at right angles to this start. */
    for (size_t i = 0; i < ENTRIES; i++)
        eigenvector->entries[i] = sqrt((double)i + 2);
    if (!factorise(&matrix))
        return 0;

    double eigenvalue = 0;
    for (int i = 0; i < INVERSE_ITERATIONS; i++) {
        substitute(&matrix, eigenvector->entries);
        const double previous = eigenvalue;
        eigenvalue = 1 / make_unit(eigenvector);
        if (fabs(eigenvalue - previous) <= DBL_EPSILON * eigenvalue)
            break;
    }
    return eigenvalue;
}

bool equations_null_vector(const struct equations *equations, struct homography *model)
{
    const double rounding = DBL_EPSILON * (double)(equations->pairs + ROUNDINGS_IN_SOLVING);
    struct matrix matrix = assemble(equations, trace_of(equations), rounding);
    if (least_eigenvalue(matrix, model) == 0)
        return false;
    struct homography runner_up;
    fix_scale(&matrix, model);
    return least_eigenvalue(matrix, &runner_up) > CLEAR_MARGIN * rounding;
}

bool equations_step(const struct equations *equations, double damping, struct homography *model)
{
    const double trace = trace_of(equations);
    struct matrix factor = assemble(equations, trace, damping);
    fix_scale(&factor, model);
    if (!factorise(&factor))
        return false;

    double step[ENTRIES];
    for (size_t i = 0; i < ENTRIES; i++)
        step[i] = equations->right_side[i] / trace;
    substitute(&factor, step);
    for (size_t i = 0; i < ENTRIES; i++)
        model->entries[i] += step[i];
    make_unit(model);
    return true;
}
