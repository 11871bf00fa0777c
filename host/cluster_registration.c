/* Registration on a cluster. Every rank runs pcell_register(), on a lease that spreads the costly
 * rounds. Sums from different problems would add up to a wrong pose, so the ranks compare first. */
#include "host/options.h"
#include "runtime/cluster/cluster.h"
#include "runtime/cluster/exchange.h"
#include "runtime/cluster/spread.h"
#include "support/sized.h"
#include "support/view.h"

enum { COMPARED_POINTS = 1024 };

static uint64_t hash_points(uint64_t hash, pcell_points points)
{
    hash = hash_bytes(hash, &points.count, sizeof points.count);
    for (size_t row = 0; row < points.count; row += points.count / COMPARED_POINTS + 1)
        hash = hash_bytes(hash, (const char *)points.data + row * points.stride,
                          view_row_bytes(points.type));
    return hash;
}

/* Member by member, since the struct has padding and an address. */
static uint64_t hash_options(uint64_t hash, const pcell_registration_options *options)
{
    const double numbers[] = {
        options->voxel,
        options->max_distance,
        options->translation_tolerance,
        options->rotation_tolerance,
        options->robust_scale,
        options->trim,
        options->color_weight,
    };
    const uint64_t choices[] = {
        options->method,          options->max_iterations,  options->neighbors,
        options->robust_kernel,   options->free_components, options->locks_center,
        options->estimates_scale, options->is_global,       options->seed,
        options->landmarks,       options->representatives, options->is_one_shot,
    };
    hash = hash_bytes(hash, numbers, sizeof numbers);
    hash = hash_bytes(hash, choices, sizeof choices);
    hash = hash_bytes(hash, &options->initial, sizeof options->initial);
    return options->objective ? objective_hash(hash, options->objective) : hash;
}

static pcell_status compare_problems(pcell_cluster *cluster, pcell_points source,
                                     pcell_points target, const pcell_registration_options *given)
{
    pcell_registration_options options = default_options();
    TRY(read_options(given, &options));
    TRY(view_check(&source, "source"));
    TRY(view_check(&target, "target"));
    const uint64_t subject = hash_options(subject_of("registering", NULL, 0), &options);
    return cluster_meet(cluster, hash_points(hash_points(subject, source), target));
}

static pcell_status register_on_ranks(pcell_cluster *cluster, pcell_points source,
                                      pcell_points target,
                                      const pcell_registration_options *options,
                                      pcell_registration *result)
{
    TRY(compare_problems(cluster, source, target, options));
    TRY(pcell_register(cluster_repeating_lease(cluster), source, target, options, result));
    /* Clouds that differ in points that were not compared mostly differ in their centres too. */
    return cluster_meet(cluster, subject_of("pose", &result->transform, sizeof result->transform));
}

pcell_status pcell_cluster_register(pcell_cluster *cluster, pcell_points source,
                                    pcell_points target, const pcell_registration_options *options,
                                    pcell_registration *result)
{
    const pcell_status checked = sized_check(result, sizeof *result, "pcell_registration");
    if (checked != PCELL_OK)
        return cluster_conclude(cluster, checked);
    const pcell_status status =
        cluster_conclude(cluster, register_on_ranks(cluster, source, target, options, result));
    if (status != PCELL_OK)
        (pcell_registration_init)(result, result->size);
    return status;
}
