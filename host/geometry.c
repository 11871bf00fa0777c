/* The public operations on one point set. */
#include "host/downsample.h"
#include "host/index.h"
#include "host/thinning.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "support/view.h"

#include <pointcell/geometry.h>

#include <math.h>

/* Every row of `points`, the last too, is a whole stride long. */
static pcell_status transform_rows(pcell_lease *lease, pcell_points points,
                                   const pcell_transform *transform, pcell_type type, void *moved)
{
    struct rows rows = {.view = points};
    pcell_buffer *output = NULL;
    TRY(pcell_buffer_wrap(points.data, points.count * points.stride, &rows.buffer));
    pcell_status status = pcell_buffer_wrap(moved, points.count * view_row_bytes(type), &output);
    if (status == PCELL_OK)
        status = run_transform(lease, &rows, transform, type, output);
    pcell_buffer_free(output);
    pcell_buffer_free(rows.buffer);
    return status;
}

pcell_status pcell_transform_points(pcell_lease *lease, pcell_points points,
                                    const pcell_transform *transform, pcell_type type, void *moved)
{
    TRY(view_check(&points, "points"));
    pcell_points result = {.data = moved, .count = points.count, .type = type};
    TRY(view_check(&result, "moved points"));
    if (!transform)
        return FAIL(PCELL_ERROR_ARGUMENT, "the transform is NULL");
    if (points.count == 0 || points.stride == view_row_bytes(points.type))
        return transform_rows(lease, points, transform, type, moved);

    /* The caller's memory may end with the last z, so that row goes alone, as a packed one. */
    points.count--;
    const pcell_points last = {
        .data = (const char *)points.data + points.count * points.stride,
        .count = 1,
        .stride = view_row_bytes(points.type),
        .type = points.type,
    };
    TRY(transform_rows(lease, points, transform, type, moved));
    return transform_rows(lease, last, transform, type,
                          (char *)moved + points.count * result.stride);
}

static pcell_status downsample_into(pcell_lease *lease, const struct cloud *cloud, double voxel,
                                    double *rows, size_t *count)
{
    struct centroids centroids;
    const pcell_status status = downsample(lease, cloud, upright_frame(voxel), &centroids);
    *count = centroids.points.count;
    if (*count > 0)
        memcpy(rows, centroids.points.data, view_bytes(centroids.points));
    pcell_buffer_free(centroids.buffer);
    return status;
}

/* It also clears the count, which is then right after a failure and for a cloud with no points. */
static pcell_status check_reduction(pcell_points points, double voxel, const void *results,
                                    const char *results_name, size_t *count)
{
    if (!count || (!results && points.count > 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the %s or their count is NULL",
                    results_name);
    *count = 0;
    if (!isfinite(voxel) || voxel <= 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the voxel size must be positive and finite");
    return PCELL_OK;
}

pcell_status pcell_downsample(pcell_lease *lease, pcell_points points, double voxel,
                              double *centroids, size_t *count)
{
    TRY(check_reduction(points, voxel, centroids, "centroids", count));
    if (points.count == 0)
        return PCELL_OK;

    const float_mode mode = float_mode_enter();
    struct cloud cloud;
    pcell_status status = cloud_survey(lease, points, "points", &cloud);
    if (status == PCELL_OK && cloud.count > 0)
        status = downsample_into(lease, &cloud, voxel, centroids, count);
    cloud_free(&cloud);
    float_mode_leave(mode);
    return status;
}

pcell_status pcell_downsample_rows(pcell_lease *lease, pcell_points points, double voxel,
                                   size_t *rows, size_t *count)
{
    TRY(check_reduction(points, voxel, rows, "rows", count));
    if (points.count == 0)
        return PCELL_OK;

    const float_mode mode = float_mode_enter();
    struct cloud cloud;
    pcell_status status = cloud_survey(lease, points, "points", &cloud);
    if (status == PCELL_OK && cloud.count > 0)
        status = thin_out(&cloud, voxel, rows, count);
    cloud_free(&cloud);
    float_mode_leave(mode);
    return status;
}

static void restore_order(const struct tree_buffers *tree, float (*normals)[3])
{
    const struct point_block *leaves = pcell_buffer_read(tree->leaves);
    const struct normal_block *found = pcell_buffer_read(tree->normals);
    for (size_t slot = 0; slot < tree->shape.points; slot++) {
        const int32_t row = leaves[slot / BLOCK].id[slot % BLOCK];
        for (int axis = 0; axis < 3; axis++)
            normals[row][axis] = found[slot / BLOCK].along[axis][slot % BLOCK];
    }
}

static pcell_status find_normals(pcell_lease *lease, const struct cloud *cloud, unsigned neighbors,
                                 float (*normals)[3])
{
    if (cloud->count < cloud->rows.view.count)
        memset(normals, 0, cloud->rows.view.count * sizeof *normals);
    if (cloud->count == 0)
        return PCELL_OK;

    struct tree_buffers tree;
    pcell_status status = index_build(lease, cloud, cloud->origin, &tree);
    if (status == PCELL_OK)
        status = index_add_normals(lease, &tree, neighbors);
    if (status == PCELL_OK)
        restore_order(&tree, normals);
    index_free(&tree);
    return status;
}

pcell_status pcell_estimate_normals(pcell_lease *lease, pcell_points points, unsigned neighbors,
                                    float *normals)
{
    TRY(index_check_neighbors(neighbors));
    if (!normals)
        return points.count ? FAIL(PCELL_ERROR_ARGUMENT, "the place for the normals is NULL")
                            : PCELL_OK;

    const float_mode mode = float_mode_enter();
    struct cloud cloud;
    pcell_status status = cloud_survey(lease, points, "points", &cloud);
    if (status == PCELL_OK)
        status = find_normals(lease, &cloud, neighbors, (float(*)[3])normals);
    cloud_free(&cloud);
    float_mode_leave(mode);
    return status;
}
