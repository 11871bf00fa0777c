/* Giving the vertices of an OBJ file their normals, which the format ties to faces instead. */
#ifndef FORMATS_OBJ_NORMALS_H
#define FORMATS_OBJ_NORMALS_H

#include <stddef.h>
#include <stdint.h>

/* A face's corner that names a normal. Both count from 0. */
struct obj_corner {
    uint64_t vertex;
    uint64_t normal;
};

/* Sets the three doubles of each vertex in `to`, which start as zeros. The corners must be in
 * range, and are sorted on the way. */
void obj_normals_from_corners(double *to, const double *normals, struct obj_corner *corners,
                              size_t corner_count);

#endif
