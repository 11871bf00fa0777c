#include "host/target.h"

#include "host/options.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/view.h"

#include <stdatomic.h>

static void discard(struct pyramid *pyramid)
{
    if (pyramid)
        pyramid_free(pyramid);
    memory_free(pyramid);
}

/* Of threads that race to build a pyramid, the first one's stays. All have the same bits. */
static pcell_status add_pyramid(pcell_lease *lease, pcell_target *target, int halvings)
{
    struct pyramid *pyramid = memory_zeroed(1, sizeof *pyramid);
    if (!pyramid)
        return PCELL_ERROR_MEMORY;
    const pcell_status status =
        pyramid_build_target(lease, &target->cloud, &target->options, halvings, pyramid);
    struct pyramid *none = NULL;
    if (status != PCELL_OK ||
        !atomic_compare_exchange_strong(&target->pyramids[halvings], &none, pyramid))
        discard(pyramid);
    return status;
}

/* Points `*data` and `*stride` at a packed copy of their rows, which `*copy` then owns. */
static pcell_status pack(const void **data, size_t *stride, size_t count, size_t row_bytes,
                         void **copy)
{
    char *rows = *copy = memory_aligned(count, row_bytes);
    if (!rows)
        return PCELL_ERROR_MEMORY;
    if (*stride == row_bytes) {
        memcpy(rows, *data, count * row_bytes);
    } else {
        for (size_t row = 0; row < count; row++)
            memcpy(rows + row * row_bytes, (const char *)*data + row * *stride, row_bytes);
    }
    *data = rows;
    *stride = row_bytes;
    return PCELL_OK;
}

static pcell_status copy_points(pcell_points *points, pcell_target *target)
{
    TRY(view_check(points, "target"));
    if (points->count == 0)
        return PCELL_OK;
    TRY(pack(&points->data, &points->stride, points->count, view_row_bytes(points->type),
             &target->copied_points));
    pcell_colors *colors = &points->colors;
    if (!options_need_colors(&target->options, PCELL_TARGET_COLOR)) {
        colors->data = NULL;
        return PCELL_OK;
    }
    TRY(view_check_colors(points, "target"));
    return pack(&colors->data, &colors->stride, points->count,
                colors->channels * pcell_type_bytes(colors->type), &target->copied_colors);
}

pcell_status target_borrow(pcell_lease *lease, pcell_points points, pcell_target *target)
{
    if (options_need_colors(&target->options, PCELL_TARGET_COLOR))
        TRY(view_check_colors(&points, "target"));
    TRY(cloud_survey(lease, points, "target", &target->cloud));
    if (target->options.method != PCELL_METHOD_PHOTOGEOMETRIC || target->cloud.count < LEAST_POINTS)
        return PCELL_OK;
    return photo_target_build(lease, &target->cloud, &target->options, &target->landmarks);
}

static bool has_automatic_levels(const pcell_target *target)
{
    return target->options.voxel == PCELL_AUTOMATIC &&
           target->options.method != PCELL_METHOD_PHOTOGEOMETRIC;
}

pcell_status target_keep(pcell_lease *lease, pcell_points points, pcell_target *target)
{
    const bool is_needed_later = has_automatic_levels(target) || target->options.is_global;
    if (is_needed_later)
        TRY(copy_points(&points, target));
    TRY(target_borrow(lease, points, target));
    TRY(add_pyramid(lease, target, 0));
    if (!is_needed_later)
        cloud_free(&target->cloud);
    return PCELL_OK;
}

/* Brings the target's radius down to at most twice the source's. Whole halvings let sources of
 * about one size share a pyramid. */
static int halvings_for(const pcell_target *target, const struct cloud *source, double scale)
{
    if (!has_automatic_levels(target) || source->count < LEAST_POINTS)
        return 0;
    int halvings = 0;
    while (halvings < MOST_HALVINGS &&
           target->cloud.radius / (1 << halvings) > 2 * scale * source->radius)
        halvings++;
    return halvings;
}

pcell_status target_pyramid_for(pcell_lease *lease, const pcell_target *target,
                                const struct cloud *source, double scale,
                                const struct pyramid **pyramid)
{
    const int halvings = halvings_for(target, source, scale);
    if (!target->pyramids[halvings])
        TRY(add_pyramid(lease, (pcell_target *)target, halvings));
    *pyramid = target->pyramids[halvings];
    return PCELL_OK;
}

void target_clear(pcell_target *target)
{
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++)
        discard(target->pyramids[halvings]);
    photo_target_free(target->landmarks);
    cloud_free(&target->cloud);
    memory_free(target->copied_points);
    memory_free(target->copied_colors);
}
