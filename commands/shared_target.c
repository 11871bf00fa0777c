#include "commands/shared_target.h"

/* A copy of a point, and its place and normal in each level's tree. */
enum { TARGET_BYTES_PER_POINT = 64 };

struct preparation {
    pcell_lease *lease;
    pcell_points points;
    const pcell_registration_options *options;
};

static enum exit_status prepare(const void *ingredients, struct product *product)
{
    const struct preparation *preparation = ingredients;
    pcell_target *target = NULL;
    const pcell_status status = pcell_target_prepare(preparation->lease, preparation->points,
                                                     preparation->options, &target);
    *product = (struct product){target, preparation->points.count * TARGET_BYTES_PER_POINT};
    return checked(status);
}

static void discard(void *target)
{
    pcell_target_free(target);
}

/* The label holds the options that shape a target. The cloud's address stands for its colours and
 * intrinsics, since it stays on the shelf as long as the target. */
enum exit_status register_to_shared(struct work *work, pcell_points source, size_t file,
                                    const pcell_cloud *cloud,
                                    const pcell_registration_options *options,
                                    pcell_registration *result)
{
    static const struct recipe recipe = {prepare, discard};
    const struct preparation preparation = {work->lease, pcell_cloud_points(cloud), options};
    struct shelf *shelf = work_shelf(work, file);
    void *target = NULL;
    RETURN_IF_FAILED(shelf_get(shelf, &recipe, &preparation, &target, "%p %d %a %u %d %u %u %a",
                               (const void *)cloud, (int)options->method, options->voxel,
                               options->neighbors, options->is_global, options->landmarks,
                               options->representatives, options->color_weight));
    const enum exit_status status =
        checked(pcell_register_to(work->lease, source, target, options, result));
    shelf_put_back(shelf, target);
    return status;
}
