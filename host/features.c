/* The public call for descriptors. */
#include "host/histograms.h"
#include "host/index.h"
#include "host/operation.h"
#include "host/pose.h"
#include "support/error.h"
#include "support/sized.h"

#include <pointcell/features.h>

#include <string.h>

_Static_assert(PCELL_FPFH_DIMENSIONS == HISTOGRAM_BINS, "a descriptor is a histogram");

static const pcell_fpfh_options DEFAULTS = {.neighbors = 100, .normal_neighbors = 20};

struct request {
    const float *normals;
    double radius;
    pcell_fpfh_options options;
    float *descriptors;
};

void(pcell_fpfh_options_init)(pcell_fpfh_options *options, size_t size)
{
    sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static pcell_status check_request(const struct request *request, size_t rows)
{
    if (!request->descriptors && rows > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the descriptors is NULL");
    if (!isfinite(request->radius) || request->radius <= 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the radius must be positive and finite, but is %g",
                    request->radius);
    const unsigned neighbors = request->options.neighbors;
    if (neighbors == 1 || neighbors > MOST_NEIGHBORS)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "descriptors need 2 to %d neighbors, or 0 for no limit, not %u", MOST_NEIGHBORS,
                    neighbors);
    return index_check_neighbors(request->options.normal_neighbors);
}

static size_t row_in_slot(const struct tree_buffers *tree, size_t slot)
{
    const struct point_block *leaves = pcell_buffer_read(tree->leaves);
    return (size_t)leaves[slot / BLOCK].id[slot % BLOCK];
}

static pcell_status adopt_normals(struct tree_buffers *tree, const float *normals)
{
    const size_t bytes = blocks_for(tree->shape.points) * sizeof(struct normal_block);
    TRY(pcell_buffer_create(bytes, &tree->normals));
    struct normal_block *blocks = memset(pcell_buffer_write(tree->normals), 0, bytes);
    for (size_t slot = 0; slot < tree->shape.points; slot++) {
        const float *given = normals + 3 * row_in_slot(tree, slot);
        const double normal[3] = {given[0], given[1], given[2]};
        const double length = length3(normal);
        if (!isfinite(length) || length == 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            blocks[slot / BLOCK].along[axis][slot % BLOCK] = (float)(normal[axis] / length);
    }
    return PCELL_OK;
}

static pcell_status describe_tree(pcell_lease *lease, struct tree_buffers *tree,
                                  const struct request *request)
{
    const pcell_fpfh_options *options = &request->options;
    TRY(request->normals ? adopt_normals(tree, request->normals)
                         : index_add_normals(lease, tree, options->normal_neighbors));
    const struct histogram_settings settings = {
        .radius = request->radius,
        .most_neighbors = options->neighbors,
        .ignores_signs = options->ignores_signs || !request->normals,
    };
    pcell_buffer *buffer = NULL;
    const pcell_status status = histograms_compute(lease, tree, settings, &buffer);
    if (status == PCELL_OK) {
        const struct histogram *histograms = pcell_buffer_read(buffer);
        for (size_t slot = 0; slot < tree->shape.points; slot++)
            memcpy(request->descriptors + HISTOGRAM_BINS * row_in_slot(tree, slot),
                   histograms[slot].bins, sizeof histograms[slot].bins);
    }
    pcell_buffer_free(buffer);
    return status;
}

static pcell_status describe(pcell_lease *lease, const struct cloud *cloud,
                             const struct request *request)
{
    const size_t rows = cloud->rows.view.count;
    if (cloud->count < rows)
        memset(request->descriptors, 0, rows * sizeof(struct histogram));
    if (cloud->count == 0)
        return PCELL_OK;

    struct tree_buffers tree;
    pcell_status status = index_build(lease, cloud, cloud->origin, &tree);
    if (status == PCELL_OK)
        status = describe_tree(lease, &tree, request);
    index_free(&tree);
    return status;
}

pcell_status pcell_compute_fpfh(pcell_lease *lease, pcell_points points, const float *normals,
                                double radius, const pcell_fpfh_options *options,
                                float *descriptors)
{
    struct request request = {normals, radius, DEFAULTS, NULL};
    request.descriptors = descriptors;
    TRY(sized_read(options, &request.options, sizeof request.options, "pcell_fpfh_options"));
    TRY(check_request(&request, points.count));

    const struct operation operation = operation_begin("describing points");
    struct cloud cloud;
    pcell_status status = cloud_survey(lease, points, "points", &cloud);
    if (status == PCELL_OK)
        status = describe(lease, &cloud, &request);
    cloud_free(&cloud);
    operation_end(operation);
    return status;
}
