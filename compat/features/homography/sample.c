#include "compat/features/homography/sample.h"

enum { MOST_DRAWS = 10000, CORNERS = 3 };

/* In radians. Rounding to float makes a triangle this flat out of a line. */
static const double FLATTEST_ANGLE = 1e-6;

/* A pair that is drawn twice makes a flat triangle, which ends that attempt. */
static void draw_points(struct pairs pairs, CvRNG *rng, CvPoint2D64f from[FEWEST_PAIRS],
                        CvPoint2D64f to[FEWEST_PAIRS])
{
    for (size_t i = 0; i < FEWEST_PAIRS; i++) {
        const struct pair *drawn = &pairs.items[(uint64_t)cvRandInt(rng) * pairs.count >> 32];
        from[i] = drawn->from;
        to[i] = drawn->to;
    }
}

/* Twice the signed area of the points other than `left_out`, or 0 if they are on a line. */
static double area_without(const CvPoint2D64f points[FEWEST_PAIRS], size_t left_out)
{
    const CvPoint2D64f corner = points[(left_out + 1) % FEWEST_PAIRS];
    const CvPoint2D64f a = point_difference(points[(left_out + 2) % FEWEST_PAIRS], corner);
    const CvPoint2D64f b = point_difference(points[(left_out + 3) % FEWEST_PAIRS], corner);
    const double area = a.x * b.y - a.y * b.x;
    return fabs(area) > FLATTEST_ANGLE * MAX(squared_length(a), squared_length(b)) ? area : 0;
}

/* How much each triangle grows. All must turn over, or none, as in any two views of a plane. */
static bool find_growths(const CvPoint2D64f from[FEWEST_PAIRS], const CvPoint2D64f to[FEWEST_PAIRS],
                         double growths[FEWEST_PAIRS])
{
    for (size_t i = 0; i < FEWEST_PAIRS; i++) {
        growths[i] = area_without(to, i) / area_without(from, i);
        if (!isnormal(growths[i]) || (growths[i] > 0) != (growths[0] > 0))
            return false;
    }
    return true;
}

/* A point is a mix of the first three, each in proportion to its distance from the line through the
 * other two. It maps to that mix of their partners, weighted so that the fourth lands on its own.
 */
static struct homography join_corners(const CvPoint2D64f from[FEWEST_PAIRS],
                                      const CvPoint2D64f to[FEWEST_PAIRS],
                                      const double growths[FEWEST_PAIRS])
{
    struct homography model = {0};
    for (size_t corner = 0; corner < CORNERS; corner++) {
        const CvPoint2D64f start = from[(corner + 1) % CORNERS];
        const CvPoint2D64f side = point_difference(from[(corner + 2) % CORNERS], start);
        const double line[] = {-side.y, side.x, start.x * side.y - start.y * side.x};
        const double partner[] = {to[corner].x, to[corner].y, 1};
        for (size_t entry = 0; entry < ENTRIES; entry++)
            model.entries[entry] += growths[corner] * partner[entry / 3] * line[entry % 3];
    }
    return model;
}

bool sample_homography(struct pairs pairs, CvRNG *rng, struct homography *model)
{
    CvPoint2D64f from[FEWEST_PAIRS];
    CvPoint2D64f to[FEWEST_PAIRS];
    double growths[FEWEST_PAIRS];
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        draw_points(pairs, rng, from, to);
        if (find_growths(from, to, growths)) {
            *model = join_corners(from, to, growths);
            return true;
        }
    }
    return false;
}
