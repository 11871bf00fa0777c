/* Moves a thread's source point, and pairs it with its nearest target point. */
#ifndef KERNELS_GPU_PAIRING_H
#define KERNELS_GPU_PAIRING_H

#include "kernels/gpu/walk.h"

#include "kernels/objectives.h"

struct clouds {
    struct tree target;
    PCELL_GLOBAL const struct normal_block *target_normals;
    PCELL_GLOBAL const struct shade_block *target_shades;
    PCELL_GLOBAL const struct point_block *source; /* The segment's. */
    PCELL_GLOBAL const float *source_extras;       /* Its normal blocks, or its brightness. */
};

/* The arguments that every kernel of a step starts with, and the clouds that they make. */
#define CLOUD_ARGUMENTS                                                                            \
    PCELL_GLOBAL const struct point_block *target_leaves,                                          \
        PCELL_GLOBAL const struct box_block *target_nodes,                                         \
        PCELL_GLOBAL const struct normal_block *target_normals,                                    \
        PCELL_GLOBAL const struct shade_block *target_shades,                                      \
        PCELL_GLOBAL const struct point_block *source, PCELL_GLOBAL const float *source_extras
#define CLOUDS(share, target_shape)                                                                \
    {                                                                                              \
        {target_shape, target_leaves, target_nodes}, target_normals, target_shades,                \
            PCELL_PART(const struct point_block, share, 4, source),                                \
            PCELL_PART(const float, share, 5, source_extras)                                       \
    }

/* Where a pair's two points are. Without a pair, only the id is set, to NO_ID. */
struct match {
    int32_t id;
    uint32_t slot;
    vec3 moved;
    vec3 at;
};

INLINE bool has_point(pcell_share share, uint32_t source_points)
{
    return pcell_thread() / BLOCK < pcell_count(share) &&
           pcell_first(share) * BLOCK + pcell_thread() < source_points;
}

INLINE void add_attributes(const struct step_settings *settings, const struct clouds *clouds,
                           uint32_t slot, struct pair *pair)
{
    const uint32_t point = pcell_thread();
    const uint32_t leaf = slot / BLOCK;
    const uint32_t place = slot % BLOCK;
    if (settings->metric != METRIC_POINT) {
        pair->target_normal = vec3_entry(clouds->target_normals[leaf].along, place);
        pair->target_noise = clouds->target_normals[leaf].noise[place];
    }
    if (settings->metric == METRIC_GICP) {
        PCELL_GLOBAL const struct normal_block *own =
            (PCELL_GLOBAL const struct normal_block *)clouds->source_extras + point / BLOCK;
        pair->source_normal = turned_normal(settings, vec3_entry(own->along, point % BLOCK));
    }
    if (settings->metric == METRIC_COLOR) {
        PCELL_GLOBAL const struct shade_block *shades = clouds->target_shades + leaf;
        pair->gradient = vec3_entry(shades->gradient, place);
        pair->brightening = clouds->source_extras[point] - shades->brightness[place];
    }
}

INLINE struct match find_pair(pcell_share share, const struct step_params *params,
                              const struct clouds *clouds, struct pair *pair)
{
    struct match match;
    match.id = NO_ID;
    if (!has_point(share, params->source_points))
        return match;

    const struct step_settings *settings = &params->settings;
    const uint32_t point = pcell_thread();
    const float *shift = settings->translation;
    const vec3 lever =
        vec3_turn(settings->rotation, vec3_entry(clouds->source[point / BLOCK].at, point % BLOCK));
    match.moved = vec3_add(lever, vec3_splat(shift[0], shift[1], shift[2]));
    uint64_t best = key_of(settings->max_squared_distance, NO_ID);
    const int32_t slot = find_nearest(&clouds->target, match.moved, &best);
    if (slot == NO_SLOT)
        return match;

    match.id = (int32_t)(uint32_t)best;
    match.slot = (uint32_t)slot;
    match.at = vec3_entry(clouds->target.leaves[match.slot / BLOCK].at, match.slot % BLOCK);
    const vec3 zero = vec3_splat(0, 0, 0);
    const struct pair bare = {lever, vec3_sub(match.at, match.moved), zero, zero, 0, zero, 0};
    *pair = bare;
    add_attributes(settings, clouds, match.slot, pair);
    return match;
}

/* Fills the thread's place among its segment's pairs, if it has one. */
INLINE void write_pair(pcell_share share, PCELL_GLOBAL struct pair_block *all_pairs, int32_t id,
                       float distance2, float residual2)
{
    const uint32_t thread = pcell_thread();
    if (thread / BLOCK >= pcell_count(share))
        return;
    PCELL_GLOBAL struct pair_block *pairs =
        PCELL_PART(struct pair_block, share, 6, all_pairs) + thread / BLOCK;
    pairs->id[thread % BLOCK] = id;
    pairs->distance2[thread % BLOCK] = distance2;
    pairs->residual2[thread % BLOCK] = residual2;
}

#endif
