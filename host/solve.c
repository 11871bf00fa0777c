#include "host/solve.h"

#include "host/pose.h"

#include <string.h>

/* In a cloud that fills a volume, all roughness looks like noise. There, a direction is weak only
 * if it has less than this share of the best one's evidence. */
static const double LEAST_SHARE = 0.08;

/* A motion is held, with a share near 1, or else has a share of 0 but for rounding. */
static const double LEAST_HELD_SHARE = 0.01;

/* Relative to the largest eigenvalue, what the rounding of float sums can fake. */
static const double ROUNDING = 1e-6;

/* Where each block starts among a 6x6 matrix's 21 sums. */
enum { TURN_BLOCK = 0, MIXED_BLOCK = 6, SHIFT_BLOCK = 15 };

static void unpack_triangle(const double *sums, double scale, struct matrix7 *matrix, int first)
{
    for (int row = first; row < first + 3; row++)
        for (int column = row; column < first + 3; column++)
            matrix->at[row][column] = matrix->at[column][row] = *sums++ * scale;
}

static struct matrix7 unpack(const double *sums, const double *growth_row, double scale)
{
    struct matrix7 matrix;
    unpack_triangle(sums + TURN_BLOCK, scale, &matrix, 0);
    unpack_triangle(sums + SHIFT_BLOCK, scale, &matrix, 3);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            matrix.at[row][3 + column] = matrix.at[3 + column][row] =
                sums[MIXED_BLOCK + 3 * row + column] * scale;
    for (int i = 0; i < MOTIONS; i++)
        matrix.at[GROWTH][i] = matrix.at[i][GROWTH] = growth_row[i] * scale;
    return matrix;
}

struct matrix7 unpack_hessian(const double sums[SUM_COUNT])
{
    return unpack(sums + SUM_HESSIAN, sums + SUM_GROWTH_HESSIAN, 1);
}

struct matrix7 unpack_evidence(const double sums[SUM_COUNT])
{
    return unpack(sums + SUM_EVIDENCE, sums + SUM_GROWTH_EVIDENCE, 1 / sums[SUM_WEIGHT]);
}

void unpack_gradient(const double sums[SUM_COUNT], double gradient[MOTIONS])
{
    memcpy(gradient, sums + SUM_GRADIENT, GROWTH * sizeof *gradient);
    /* Shrinking the source shrinks its noise, which least squares would reward. Measuring the
     * residuals halfway between the two clouds' scales adds the second term, and ends that. */
    gradient[GROWTH] = sums[SUM_GROWTH_GRADIENT] + sums[SUM_RESIDUAL2] / 2;
}

void add_point_hessian(double sums[SUM_COUNT])
{
    const double x = sums[SUM_LEVER];
    const double y = sums[SUM_LEVER + 1];
    const double z = sums[SUM_LEVER + 2];
    const double *products = sums + SUM_LEVER2;
    const double xx = products[0];
    const double yy = products[3];
    const double zz = products[5];
    const double weight = sums[SUM_WEIGHT];
    /* clang-format off */
    const double packed[21] = {
        yy + zz, -products[1], -products[2], xx + zz, -products[4], xx + yy,
        0, -z, y,  z, 0, -x,  -y, x, 0,
        weight, 0, 0, weight, 0, weight,
    };
    /* clang-format on */
    const double growth_row[MOTIONS] = {0, 0, 0, x, y, z, xx + yy + zz};
    memcpy(sums + SUM_HESSIAN, packed, sizeof packed);
    memcpy(sums + SUM_GROWTH_HESSIAN, growth_row, sizeof growth_row);
}

static struct matrix7 motion_matrix(const double sums[SUM_COUNT])
{
    double of_points[SUM_COUNT];
    memcpy(of_points, sums, sizeof of_points);
    add_point_hessian(of_points);
    return unpack(of_points + SUM_HESSIAN, of_points + SUM_GROWTH_HESSIAN, 1 / sums[SUM_WEIGHT]);
}

/* Steps that are independent and each move the points by 1, which makes all that follows free of
 * units and of the cloud's shape. A step that moves nothing, as about a line, is weak. */
static struct basis unit_motions(const struct basis *free_steps, struct solution *solution)
{
    const struct matrix7 *motion = &solution->motion;
    const double lever2 = (motion->at[0][0] + motion->at[1][1] + motion->at[2][2]) / 2;
    struct basis all = {0};
    for (int i = 0; i < free_steps->count; i++) {
        const double *step = free_steps->vectors[i];
        const double angle2 = dot3(step + TURN, step + TURN) + step[GROWTH] * step[GROWTH];
        const double size2 = angle2 * lever2 + dot3(step + SHIFT, step + SHIFT);
        basis_add(&all, step, size2 > 0 ? 1 / sqrt(size2) : 1);
    }

    double values[MOTIONS];
    basis_diagonalize(&all, motion, values);
    struct basis moving = {0};
    for (int i = 0; i < all.count; i++) {
        if (values[i] > ROUNDING)
            basis_add(&moving, all.vectors[i], 1 / sqrt(values[i]));
        else
            basis_add(&solution->weak, all.vectors[i], 1);
    }
    return moving;
}

/* The motions that are independent of the held ones. */
static struct basis keep_unheld(struct basis motions, const struct basis *held,
                                struct solution *solution)
{
    /* step' overlap step is the share of a unit motion that lies among the held ones. */
    struct matrix7 overlap = {0};
    for (int i = 0; i < held->count; i++) {
        double image[MOTIONS];
        matrix7_apply(&solution->motion, held->vectors[i], image);
        matrix7_add_outer(&overlap, image, 1);
    }

    double shares[MOTIONS];
    basis_diagonalize(&motions, &overlap, shares);
    struct basis unheld = {0};
    for (int i = 0; i < motions.count; i++)
        basis_add(shares[i] > LEAST_HELD_SHARE ? &solution->weak : &unheld, motions.vectors[i], 1);
    return unheld;
}

static struct basis keep_evident(struct basis motions, const struct matrix7 *evidence,
                                 double least_evidence, struct basis *weak)
{
    double values[MOTIONS];
    basis_diagonalize(&motions, evidence, values);
    /* The best direction may be a locked one. */
    double best = 0;
    for (int i = SHIFT; i < SHIFT + 3; i++)
        best = evidence->at[i][i] > best ? evidence->at[i][i] : best;
    for (int i = 0; i < motions.count; i++)
        best = values[i] > best ? values[i] : best;
    const double needed = LEAST_SHARE * best < least_evidence ? LEAST_SHARE * best : least_evidence;

    struct basis evident = {0};
    for (int i = 0; i < motions.count; i++)
        basis_add(values[i] > needed ? &evident : weak, motions.vectors[i], 1);
    return evident;
}

void solve_step(const double sums[SUM_COUNT], const struct basis *free_steps,
                struct freedom freedom, struct solution *solution)
{
    const double mean = 1 / sums[SUM_WEIGHT];
    *solution = (struct solution){.motion = motion_matrix(sums), .least_stiffness = 1};
    for (int axis = 0; axis < 3; axis++)
        solution->centroid[axis] = sums[SUM_LEVER + axis] * mean;

    struct basis free = unit_motions(free_steps, solution);
    if (freedom.held)
        free = keep_unheld(free, freedom.held, solution);
    if (freedom.least_evidence > 0) {
        const struct matrix7 evidence = unpack_evidence(sums);
        free = keep_evident(free, &evidence, freedom.least_evidence, &solution->weak);
    }

    const struct matrix7 hessian = unpack_hessian(sums);
    double gradient[MOTIONS];
    unpack_gradient(sums, gradient);
    double curvatures[MOTIONS];
    basis_diagonalize(&free, &hessian, curvatures);
    double stiffest = 0;
    for (int i = 0; i < free.count; i++)
        stiffest = curvatures[i] > stiffest ? curvatures[i] : stiffest;
    for (int i = 0; i < free.count; i++) {
        if (!(curvatures[i] > ROUNDING * stiffest)) {
            basis_add(&solution->weak, free.vectors[i], 1);
            continue;
        }
        if (curvatures[i] * mean < solution->least_stiffness)
            solution->least_stiffness = curvatures[i] * mean;
        basis_add(&solution->firm, free.vectors[i], 1 / sqrt(curvatures[i]));
        const double amount = dot7(free.vectors[i], gradient) / curvatures[i];
        for (int j = 0; j < MOTIONS; j++)
            solution->step[j] += amount * free.vectors[i][j];
    }
}
