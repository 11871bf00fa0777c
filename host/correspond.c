/* The pairs between all the rows of two clouds, at a given pose. */
#include "host/operation.h"
#include "host/settings.h"
#include "support/error.h"

enum { NORMAL_NEIGHBORS = 10 };

/* A cloud at its full resolution. */
struct side {
    struct cloud cloud;
    struct tree_buffers tree;
};

static void restore_order(const struct tree_buffers *source, const struct pair_block *found,
                          pcell_correspondence *pairs)
{
    const struct point_block *leaves = pcell_buffer_read(source->leaves);
    for (size_t slot = 0; slot < source->shape.points; slot++) {
        const struct pair_block *block = &found[slot / BLOCK];
        const size_t i = slot % BLOCK;
        if (block->id[i] != NO_ID)
            pairs[leaves[slot / BLOCK].id[i]] = (pcell_correspondence){
                block->id[i], sqrtf(block->distance2[i]), sqrtf(block->residual2[i])};
    }
}

/* Strays that are out of float's range are looked for only after a refusal. */
static pcell_status index_side(pcell_lease *lease, struct side *side)
{
    const pcell_status status = index_build(lease, &side->cloud, side->cloud.origin, &side->tree);
    if (status != PCELL_ERROR_ARGUMENT)
        return status;
    index_free(&side->tree);
    cloud_skip_beyond(&side->cloud, COORDINATE_LIMIT / 2);
    return side->cloud.count > 0 ? index_build(lease, &side->cloud, side->cloud.origin, &side->tree)
                                 : status;
}

static pcell_status pair_up(pcell_lease *lease, struct side *source, struct side *target,
                            const pcell_transform *transform, double max_distance,
                            pcell_correspondence *pairs)
{
    if (source->cloud.count == 0 || target->cloud.count == 0)
        return PCELL_OK;
    TRY(index_side(lease, source));
    TRY(index_side(lease, target));
    const struct pose pose = pose_from_similar(transform, transform_scale(transform),
                                               source->cloud.origin, target->cloud.origin);
    if (!pose_is_near(&pose))
        return PCELL_OK;
    TRY(index_add_normals(lease, &target->tree, NORMAL_NEIGHBORS));

    const struct stage stage = {.metric = METRIC_PLANE, .max_distance = max_distance};
    const struct step_settings settings = settings_for(&stage, &pose, false);
    pcell_buffer *found = NULL;
    TRY(pcell_buffer_create(blocks_for(source->cloud.count) * sizeof(struct pair_block), &found));
    const pcell_status status =
        run_pairs(lease, &settings, NULL, &source->tree, &target->tree, found);
    if (status == PCELL_OK)
        restore_order(&source->tree, pcell_buffer_read(found), pairs);
    pcell_buffer_free(found);
    return status;
}

static void side_free(struct side *side)
{
    cloud_free(&side->cloud);
    index_free(&side->tree);
}

pcell_status pcell_correspond(pcell_lease *lease, pcell_points source, pcell_points target,
                              const pcell_transform *transform, double max_distance,
                              pcell_correspondence *pairs)
{
    if (!transform || (!pairs && source.count > 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "the transform or the place for the pairs is NULL");
    if (!(max_distance >= 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "max_distance must not be negative, but is %g",
                    max_distance);
    TRY(pose_check_similar(transform));

    const struct operation operation = operation_begin("pairing points");
    struct side from = {0};
    struct side to = {0};
    pcell_status status = cloud_survey(lease, source, "source", &from.cloud);
    if (status == PCELL_OK)
        status = cloud_survey(lease, target, "target", &to.cloud);
    if (status == PCELL_OK && source.count > 0) {
        for (size_t row = 0; row < source.count; row++)
            pairs[row] = (pcell_correspondence){-1, NAN, NAN};
        status = pair_up(lease, &from, &to, transform, max_distance, pairs);
    }
    side_free(&from);
    side_free(&to);
    operation_end(operation);
    return status;
}
