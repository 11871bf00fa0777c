#include "host/pyramid.h"

#include "host/downsample.h"
#include "host/options.h"
#include "support/error.h"
#include "support/progress.h"

#include <float.h>
#include <math.h>

/* The automatic finest level has this many cells along the cloud's radius, unless that puts too
 * many points in a cell, or so few that it would change little. */
enum { CELLS_PER_RADIUS = 48, MOST_PER_CELL = 32, AIMED_PER_CELL = 16 };
static const double LEAST_PER_CELL = 1.5;

/* Coarser levels stop before they blur the cloud's shape. */
enum { LEAST_CELLS_PER_RADIUS = 6, LEAST_LEVEL_POINTS = 150 };

/* In radii. Even the finest automatic voxels reach this far. */
static const double STRAY_DISTANCE = 1e4;

/* A cloud's points at the resolution reached so far. */
struct builder {
    pcell_lease *lease;
    struct pyramid *pyramid;
    const pcell_registration_options *options;
    const struct pyramid *target; /* NULL when building one. */
    int halvings;
    int slant;
    double scale; /* From the cloud's unit to the target's, in which voxels are given. */
    const struct cloud *cloud; /* The caller's at first, and then `coarse`. */
    struct cloud coarse;
    pcell_buffer *centroids; /* What `coarse` views. */
};

static void builder_free(struct builder *builder)
{
    cloud_free(&builder->coarse);
    pcell_buffer_free(builder->centroids);
}

static void begin(struct builder *builder)
{
    struct pyramid *pyramid = builder->pyramid;
    *pyramid = (struct pyramid){.neighbors = builder->options->neighbors};

    const pcell_points points = builder->cloud->rows.view;
    const double epsilon = points.type == PCELL_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    for (int axis = 0; axis < 3; axis++) {
        int exponent = 0;
        frexp(builder->cloud->origin[axis], &exponent);
        const double gap = builder->cloud->origin[axis] == 0 ? 0 : ldexp(epsilon, exponent - 1);
        pyramid->resolution = gap > pyramid->resolution ? gap : pyramid->resolution;
        pyramid->origin[axis] = builder->cloud->origin[axis];
    }
    pyramid->radius = builder->scale * builder->cloud->radius;
    pyramid->skipped_points = points.count - builder->cloud->count;
}

static double automatic_scale(const struct builder *builder)
{
    return builder->pyramid->radius / (1 << builder->halvings);
}

static bool objective_needs_colors(const struct builder *builder)
{
    const pcell_pair_part own = builder->target ? PCELL_SOURCE_COLOR : PCELL_TARGET_COLOR;
    return objective_reads(builder->options->objective, own);
}

/* The finest level is most of the work, and how many will follow is not known. */
static pcell_status report_progress(const struct builder *builder)
{
    const char *activity = builder->target ? "indexing the source" : "indexing the target";
    const size_t steps = builder->pyramid->level_count + (builder->centroids != NULL);
    return progress_report(activity, steps, steps + 1);
}

static pcell_status find_centroids(const struct builder *builder, double voxel,
                                   struct centroids *centroids)
{
    *centroids = (struct centroids){0};
    TRY(report_progress(builder));
    const double size = voxel / builder->scale;
    const struct voxel_frame frame =
        builder->options->voxel > 0 ? upright_frame(size)
                                    : skew_frame(builder->pyramid->origin, size, builder->slant);
    if (builder->options->method == PCELL_METHOD_COLOR)
        return downsample_shaded(builder->lease, builder->cloud, frame, centroids);
    if (objective_needs_colors(builder))
        return downsample_tinted(builder->lease, builder->cloud, frame, centroids);
    return downsample(builder->lease, builder->cloud, frame, centroids);
}

/* Makes the centroids the builder's cloud, and takes them over. */
static pcell_status adopt(struct builder *builder, struct centroids *centroids)
{
    const char *name = builder->cloud->name;
    builder_free(builder);
    builder->centroids = centroids->buffer;
    centroids->buffer = NULL;
    builder->cloud = &builder->coarse;
    return cloud_survey(builder->lease, centroids->points, name, &builder->coarse);
}

/* Moves to a coarser resolution, unless it would leave fewer than `least` points. */
static pcell_status coarsen(struct builder *builder, double voxel, size_t least, bool *done)
{
    struct centroids centroids;
    pcell_status status = find_centroids(builder, voxel, &centroids);
    *done = status == PCELL_OK && centroids.points.count >= least;
    if (*done)
        status = adopt(builder, &centroids);
    pcell_buffer_free(centroids.buffer);
    return status;
}

/* Chooses the finest level's voxel, and leaves the builder at it. Averaging a few points to a
 * cell evens out a scanner's density and quiets its noise, both of which bias ICP. */
static pcell_status coarsen_to_finest(struct builder *builder, double *voxel)
{
    const double points = (double)builder->cloud->count;
    *voxel = automatic_scale(builder) / CELLS_PER_RADIUS;
    struct centroids centroids;
    pcell_status status = find_centroids(builder, *voxel, &centroids);
    double per_cell = points / (double)centroids.points.count;

    /* A survey has far more detail than that. On a surface, cells go with the voxel squared. */
    if (status == PCELL_OK && per_cell > MOST_PER_CELL) {
        pcell_buffer_free(centroids.buffer);
        *voxel /= sqrt(per_cell / AIMED_PER_CELL);
        status = find_centroids(builder, *voxel, &centroids);
        per_cell = points / (double)centroids.points.count;
    }
    const bool is_useful =
        per_cell >= LEAST_PER_CELL && centroids.points.count >= LEAST_LEVEL_POINTS;
    if (status == PCELL_OK && is_useful)
        status = adopt(builder, &centroids);
    else
        *voxel = 0;
    pcell_buffer_free(centroids.buffer);
    return status;
}

/* Point-to-point only needs normals to tell its weak directions, which few points cannot. */
static bool needs_normals(const struct builder *builder)
{
    if (builder->options->method == PCELL_METHOD_POINT)
        return !builder->target && builder->pyramid->level_count == 1 &&
               builder->cloud->count >= LEAST_LEVEL_POINTS;
    return !builder->target || builder->options->method == PCELL_METHOD_GICP;
}

static pcell_status add_shading(const struct builder *builder, struct pyramid_level *level)
{
    TRY(index_add_brightness(builder->lease, &level->tree, builder->cloud->rows.view.colors));
    if (builder->target)
        return PCELL_OK;
    TRY(index_add_shades(builder->lease, &level->tree, builder->pyramid->neighbors));
    level->shading = measure_shading(&level->tree, level->spacing);
    return PCELL_OK;
}

static pcell_status add_level(struct builder *builder, double voxel)
{
    TRY(report_progress(builder));
    struct pyramid *pyramid = builder->pyramid;
    struct pyramid_level *level = &pyramid->levels[pyramid->level_count++];
    TRY(index_build(builder->lease, builder->cloud, pyramid->origin, &level->tree));
    const double spacing = index_spacing(&level->tree);
    level->voxel = voxel;
    level->spacing = spacing > 0 ? spacing : pyramid->radius / 100;
    if (builder->options->method == PCELL_METHOD_COLOR)
        return add_shading(builder, level);
    if (objective_needs_colors(builder))
        TRY(index_add_colors(builder->lease, &level->tree, builder->cloud->rows.view.colors));
    if (!needs_normals(builder))
        return PCELL_OK;
    return index_add_normals(builder->lease, &level->tree, pyramid->neighbors);
}

static pcell_status add_given_level(struct builder *builder, double voxel)
{
    bool has_points = true;
    if (voxel > 0)
        TRY(coarsen(builder, voxel, LEAST_POINTS, &has_points));
    return has_points ? add_level(builder, voxel) : PCELL_OK;
}

static pcell_status add_automatic_levels(struct builder *builder)
{
    const struct pyramid *pyramid = builder->pyramid;
    double voxel = 0;
    TRY(coarsen_to_finest(builder, &voxel));
    TRY(add_level(builder, voxel));

    voxel = 3 * pyramid->levels[0].spacing;
    while (pyramid->level_count < MOST_LEVELS &&
           voxel * LEAST_CELLS_PER_RADIUS < automatic_scale(builder)) {
        bool has_points = false;
        TRY(coarsen(builder, voxel, LEAST_LEVEL_POINTS, &has_points));
        if (!has_points)
            break;
        TRY(add_level(builder, voxel));
        voxel *= 2;
    }
    return PCELL_OK;
}

/* Centroids lean towards their cells' centres, so two clouds on like grids are drawn to where the
 * grids agree. That is the right answer only for a copy, whose centroids then match exactly. */
static int slant_beside(const struct pyramid *source, const struct pyramid *target)
{
    const bool is_copy = fabs(source->radius - target->radius) <= 1e-5 * target->radius;
    return is_copy ? 0 : 1;
}

/* A source that is small beside the target's cells keeps all of its points, on one level. */
static pcell_status add_levels_like(struct builder *builder, const struct pyramid *target)
{
    builder->slant = slant_beside(builder->pyramid, target);
    bool has_points = true;
    for (size_t i = 0; i < target->level_count && has_points; i++) {
        const double voxel = target->levels[i].voxel;
        if (voxel > 0)
            TRY(coarsen(builder, voxel, LEAST_LEVEL_POINTS, &has_points));
        if (has_points || i == 0)
            TRY(add_level(builder, has_points ? voxel : 0));
    }
    return PCELL_OK;
}

static pcell_status add_levels(struct builder *builder)
{
    if (builder->cloud->count < LEAST_POINTS ||
        builder->options->method == PCELL_METHOD_PHOTOGEOMETRIC)
        return PCELL_OK;
    if (builder->options->voxel != PCELL_AUTOMATIC)
        return add_given_level(builder, builder->options->voxel);
    return builder->target ? add_levels_like(builder, builder->target)
                           : add_automatic_levels(builder);
}

static pcell_status build_once(struct builder builder)
{
    begin(&builder);
    const pcell_status status = add_levels(&builder);
    builder_free(&builder);
    return status;
}

/* The caller did not choose the voxels, so a few points that are out of their range are skipped
 * rather than refused. They are only looked for after a refusal, which spares clean clouds a pass.
 */
static pcell_status build(struct builder builder)
{
    const pcell_status first = build_once(builder);
    if (first != PCELL_ERROR_ARGUMENT || builder.options->voxel != PCELL_AUTOMATIC)
        return first;

    const struct cloud *whole = builder.cloud;
    struct cloud near;
    pcell_status status = cloud_survey(builder.lease, whole->rows.view, whole->name, &near);
    if (status == PCELL_OK) {
        cloud_skip_beyond(&near, STRAY_DISTANCE * near.radius);
        pyramid_free(builder.pyramid);
        builder.cloud = &near;
        status = near.count > whole->count / 2 ? build_once(builder) : first;
    }
    cloud_free(&near);
    return status;
}

pcell_status pyramid_build_target(pcell_lease *lease, const struct cloud *cloud,
                                  const pcell_registration_options *options, int halvings,
                                  struct pyramid *pyramid)
{
    return build((struct builder){
        .lease = lease,
        .pyramid = pyramid,
        .options = options,
        .halvings = halvings,
        .scale = 1,
        .cloud = cloud,
    });
}

pcell_status pyramid_build_source(pcell_lease *lease, const struct cloud *cloud,
                                  const pcell_registration_options *options,
                                  const struct pyramid *target, struct pyramid *pyramid)
{
    return build((struct builder){
        .lease = lease,
        .pyramid = pyramid,
        .options = options,
        .target = target,
        .scale = options_first_scale(options),
        .cloud = cloud,
    });
}

void pyramid_free(struct pyramid *pyramid)
{
    for (size_t i = 0; i < pyramid->level_count; i++)
        index_free(&pyramid->levels[i].tree);
    pyramid->level_count = 0;
    pcell_buffer_free(pyramid->wary_normals);
    pyramid->wary_normals = NULL;
}
