/* The direct linear transform on normalised points, refined by Levenberg and Marquardt's method. */
#include "compat/features/homography/fit.h"

#include "compat/features/homography/equations.h"

enum { MOST_STEPS = 10 };

static const double FIRST_DAMPING = 1e-9;
static const double DAMPING_FACTOR = 100;
static const double SETTLED_CHANGE = 1e-9;       /* As a share of the squared errors. */
static const double SMALLEST_DETERMINANT = 1e-7; /* Of a normalised model of length 1. */

/* Where one side's points are, and how far they spread. */
struct frame {
    CvPoint2D64f centre;
    double radius;
};

static CvPoint2D64f *side_of(struct pair *pair, bool is_source)
{
    return is_source ? &pair->from : &pair->to;
}

/* Moves one side's points to around the origin, at a mean distance of about 1. */
static struct frame normalise(struct pair *items, size_t count, bool is_source)
{
    CvPoint2D64f sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        sum.x += side_of(&items[i], is_source)->x;
        sum.y += side_of(&items[i], is_source)->y;
    }
    const CvPoint2D64f centre = {sum.x / (double)count, sum.y / (double)count};

    double distances = 0;
    for (size_t i = 0; i < count; i++) {
        const CvPoint2D64f offset = point_difference(*side_of(&items[i], is_source), centre);
        distances += fabs(offset.x) + fabs(offset.y);
    }
    const double scale = (double)count / distances;

    for (size_t i = 0; i < count; i++) {
        CvPoint2D64f *point = side_of(&items[i], is_source);
        *point = cvPoint2D64f((point->x - centre.x) * scale, (point->y - centre.y) * scale);
    }
    return (struct frame){centre, 1 / scale};
}

/* Makes a model of normalised points into one of the original points. */
static struct homography denormalise(struct homography model, struct frame from, struct frame to)
{
    for (double *row = model.entries; row < model.entries + ENTRIES; row += 3) {
        row[0] /= from.radius;
        row[1] /= from.radius;
        row[2] -= row[0] * from.centre.x + row[1] * from.centre.y;
    }
    for (double *col = model.entries; col < model.entries + 3; col++) {
        col[0] = col[0] * to.radius + col[6] * to.centre.x;
        col[3] = col[3] * to.radius + col[6] * to.centre.y;
    }
    return model;
}

static bool fit_linearly(struct pairs pairs, struct homography *model)
{
    struct equations equations = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        equations_add(&equations, cvPoint3D64f(pair->from.x, pair->from.y, 1), pair->to,
                      cvPoint2D64f(0, 0));
    }
    return equations_null_vector(&equations, model);
}

/* A model, with its squared errors and the equations for a step that lowers them. */
struct estimate {
    struct homography model;
    struct equations equations;
    double cost;
};

static struct estimate linearise(struct pairs pairs, struct homography model)
{
    struct estimate estimate = {.model = model};
    for (size_t i = 0; i < pairs.count; i++) {
        const CvPoint2D64f from = pairs.items[i].from;
        const double scale = 1 / homography_row_times(&model, 2, from);
        const CvPoint2D64f image = homography_map(&model, from);
        const CvPoint2D64f miss = point_difference(pairs.items[i].to, image);
        equations_add(&estimate.equations, cvPoint3D64f(from.x * scale, from.y * scale, scale),
                      image, miss);
        estimate.cost += squared_length(miss);
    }
    return estimate;
}

static struct homography refine(struct pairs pairs, struct homography start)
{
    struct estimate best = linearise(pairs, start);
    double damping = FIRST_DAMPING;
    for (int step = 0; step < MOST_STEPS; step++) {
        struct homography moved = best.model;
        if (!equations_step(&best.equations, damping, &moved))
            break;
        const struct estimate next = linearise(pairs, moved);
        const double gain = best.cost - next.cost;
        if (gain > 0)
            best = next;
        if (fabs(gain) <= SETTLED_CHANGE * best.cost + DBL_EPSILON * DBL_EPSILON)
            break;
        damping = gain > 0 ? damping / DAMPING_FACTOR : damping * DAMPING_FACTOR;
    }
    return best.model;
}

static bool is_invertible(const struct homography *model)
{
    const double *m = model->entries;
    const double determinant = m[0] * (m[4] * m[8] - m[5] * m[7]) -
                               m[1] * (m[3] * m[8] - m[5] * m[6]) +
                               m[2] * (m[3] * m[7] - m[4] * m[6]);
    return fabs(determinant) > SMALLEST_DETERMINANT;
}

bool fit_homography(struct pair *items, size_t count, struct homography *model)
{
    if (count < FEWEST_PAIRS)
        return false;
    const struct frame from = normalise(items, count, true);
    const struct frame to = normalise(items, count, false);
    const struct pairs pairs = {items, count};

    struct homography fitted;
    if (!fit_linearly(pairs, &fitted))
        return false;
    fitted = refine(pairs, fitted);
    if (!is_invertible(&fitted))
        return false;
    *model = denormalise(fitted, from, to);
    return true;
}
