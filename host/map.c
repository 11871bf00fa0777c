/* The public face of a local map, but for pcell_map_track(). */
#include "host/map.h"

#include "support/error.h"
#include "support/float_mode.h"
#include "support/memory.h"
#include "support/sized.h"

static const pcell_map_options DEFAULT_OPTIONS = {
    .method = PCELL_METHOD_GICP,
    .voxel = PCELL_AUTOMATIC,
    .range = PCELL_AUTOMATIC,
    .neighbors = 10,
    .max_iterations = 100,
    .least_fitness = 0.4,
};

void(pcell_map_options_init)(pcell_map_options *options, size_t size)
{
    sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

static pcell_status check_length(double length, const char *name)
{
    if (length == PCELL_AUTOMATIC || (length > 0 && length <= COORDINATE_LIMIT))
        return PCELL_OK;
    return FAIL(PCELL_ERROR_ARGUMENT, "%s must be positive and at most 1e15, but is %g", name,
                length);
}

static pcell_status check_options(const pcell_map_options *options)
{
    if (options->method > PCELL_METHOD_POINT)
        return FAIL(PCELL_ERROR_ARGUMENT, "a map's method must be gicp, plane or point");
    if (!(options->least_fitness >= 0 && options->least_fitness <= 1))
        return FAIL(PCELL_ERROR_ARGUMENT, "least_fitness must be from 0 to 1, but is %g",
                    options->least_fitness);
    if (options->max_iterations == 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "a map's max_iterations must be at least 1");
    TRY(check_length(options->voxel, "voxel"));
    TRY(check_length(options->range, "range"));
    return index_check_neighbors(options->neighbors);
}

pcell_status pcell_map_create(const pcell_map_options *options, pcell_map **map)
{
    if (!map)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the map is NULL");
    *map = NULL;
    pcell_map_options chosen = DEFAULT_OPTIONS;
    TRY(sized_read(options, &chosen, sizeof chosen, "pcell_map_options"));
    TRY(check_options(&chosen));
    *map = memory_zeroed(1, sizeof **map);
    if (!*map)
        return PCELL_ERROR_MEMORY;
    (*map)->options = chosen;
    (*map)->track.latest = pcell_identity();
    (*map)->track.motion = (struct pose){.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .scale = 1};
    return PCELL_OK;
}

void pcell_map_free(pcell_map *map)
{
    if (map)
        tiled_tree_free(&map->tree);
    memory_free(map);
}

pcell_status map_check_pose(const pcell_transform *pose, const char *name)
{
    if (!pose)
        return FAIL(PCELL_ERROR_ARGUMENT, "the %s is NULL", name);
    if (pose_check_rigid(pose) != PCELL_OK)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: %s", name, pcell_last_error());
    for (int axis = 0; axis < 3; axis++)
        if (fabs(pose->m[axis][3]) > COORDINATE_LIMIT)
            return FAIL(PCELL_ERROR_ARGUMENT, "the %s lies more than 1e15 from the origin", name);
    return PCELL_OK;
}

pcell_status map_prepare(pcell_lease *lease, const pcell_map *map, pcell_points scan,
                         struct sweep *sweep)
{
    const struct map_scales *scales = map->tree.points > 0 ? &map->scales : NULL;
    return sweep_prepare(lease, scan, &map->options, scales, sweep);
}

static pcell_status add(pcell_lease *lease, pcell_map *map, pcell_points scan,
                        const pcell_transform *pose)
{
    if (!map)
        return FAIL(PCELL_ERROR_ARGUMENT, "the map is NULL");
    TRY(map_check_pose(pose, "pose"));
    struct sweep sweep;
    pcell_status status = map_prepare(lease, map, scan, &sweep);
    if (status == PCELL_OK && sweep_is_usable(&sweep))
        status = map_absorb(lease, map, &sweep, pose);
    sweep_free(&sweep);
    if (status == PCELL_OK && !map->track.has_begun)
        map->track.latest = *pose;
    return status;
}

pcell_status pcell_map_add(pcell_lease *lease, pcell_map *map, pcell_points scan,
                           const pcell_transform *pose)
{
    const float_mode mode = float_mode_enter();
    const pcell_status status = add(lease, map, scan, pose);
    float_mode_leave(mode);
    return status;
}

static pcell_status drop_beyond(pcell_map *map, const double center[3], double distance)
{
    if (!map || !center)
        return FAIL(PCELL_ERROR_ARGUMENT, "the map or the centre is NULL");
    if (!(distance >= 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "the distance must not be negative, but is %g", distance);
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(center[axis]))
            return FAIL(PCELL_ERROR_ARGUMENT, "the centre is not finite");
        offset[axis] = center[axis] - map->tree.origin[axis];
    }
    tiled_tree_drop_beyond(&map->tree, offset, distance);
    tiled_tree_enclose(&map->tree);
    return PCELL_OK;
}

pcell_status pcell_map_drop_beyond(pcell_map *map, const double center[3], double distance)
{
    const float_mode mode = float_mode_enter();
    const pcell_status status = drop_beyond(map, center, distance);
    float_mode_leave(mode);
    return status;
}

static pcell_status register_scan(pcell_lease *lease, pcell_points scan, const pcell_map *map,
                                  const pcell_transform *prior, double reach,
                                  pcell_registration *result)
{
    if (!map)
        return FAIL(PCELL_ERROR_ARGUMENT, "the map is NULL");
    TRY(map_check_pose(prior, "prior"));
    TRY(check_length(reach, "reach"));
    struct sweep sweep;
    pcell_status status = map_prepare(lease, map, scan, &sweep);
    if (status == PCELL_OK)
        status = map_fit(lease, map, &sweep, prior, reach, result);
    sweep_free(&sweep);
    return status;
}

pcell_status pcell_map_register(pcell_lease *lease, const pcell_map *map, pcell_points scan,
                                const pcell_transform *prior, double reach,
                                pcell_registration *result)
{
    TRY(sized_check(result, sizeof *result, "pcell_registration"));
    pcell_registration found;
    pcell_registration_init(&found);
    const float_mode mode = float_mode_enter();
    const pcell_status status = register_scan(lease, scan, map, prior, reach, &found);
    float_mode_leave(mode);
    if (status != PCELL_OK)
        pcell_registration_init(&found);
    sized_write(result, &found, sizeof found);
    return status;
}

size_t pcell_map_count(const pcell_map *map)
{
    return map ? map->tree.points : 0;
}

pcell_status pcell_map_copy_points(const pcell_map *map, double *xyz)
{
    if (map && map->tree.points == 0)
        return PCELL_OK;
    if (!map || !xyz)
        return FAIL(PCELL_ERROR_ARGUMENT, "the map or the place for its points is NULL");
    struct surface_point *points = memory_aligned(TILE_SLOTS, sizeof *points);
    if (!points)
        return PCELL_ERROR_MEMORY;

    const float_mode mode = float_mode_enter();
    for (size_t tile = 0; tile < map->tree.tile_count; tile++) {
        const size_t count = tiled_tree_read(&map->tree, tile, points);
        for (size_t i = 0; i < count; i++)
            for (int axis = 0; axis < 3; axis++)
                *xyz++ = map->tree.origin[axis] + points[i].at[axis];
    }
    float_mode_leave(mode);
    memory_free(points);
    return PCELL_OK;
}
