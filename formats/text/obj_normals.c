#include "formats/text/obj_normals.h"

#include <math.h>
#include <stdlib.h>

static int compare_corners(const void *first, const void *second)
{
    const struct obj_corner *one = first;
    const struct obj_corner *other = second;
    if (one->vertex != other->vertex)
        return one->vertex < other->vertex ? -1 : 1;
    return (one->normal > other->normal) - (one->normal < other->normal);
}

static void normalise(double vector[3])
{
    const double length =
        sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (size_t axis = 0; axis < 3 && length > 0; axis++)
        vector[axis] /= length;
}

/* Each normal counts once, so that the way a face was cut into triangles does not. */
static void average_normals(double sum[3], const double *normals, const struct obj_corner *corners,
                            size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && corners[i].normal == corners[i - 1].normal)
            continue;
        for (size_t axis = 0; axis < 3; axis++)
            sum[axis] += normals[3 * corners[i].normal + axis];
    }
    if (corners[0].normal != corners[count - 1].normal)
        normalise(sum);
}

void obj_normals_from_corners(double *to, const double *normals, struct obj_corner *corners,
                              size_t corner_count)
{
    qsort(corners, corner_count, sizeof *corners, compare_corners);
    for (size_t first = 0, end = 0; first < corner_count; first = end) {
        while (end < corner_count && corners[end].vertex == corners[first].vertex)
            end++;
        average_normals(to + 3 * corners[first].vertex, normals, corners + first, end - first);
    }
}
