#include "tests/host/maps.h"

#include <stdlib.h>

enum { MOST_MAPS = 32 };

static pcell_map *maps[MOST_MAPS];
static size_t map_count;

static void free_maps(void)
{
    while (map_count > 0)
        pcell_map_free(maps[--map_count]);
}

pcell_map *test_map(const pcell_map_options *options)
{
    if (map_count == 0)
        atexit(free_maps);
    ck_assert_uint_lt(map_count, MOST_MAPS);
    assert_ok(pcell_map_create(options, &maps[map_count]));
    return maps[map_count++];
}

pcell_points points_of_map(const pcell_map *map)
{
    double *rows = test_memory(pcell_map_count(map), sizeof(double[3]));
    assert_ok(pcell_map_copy_points(map, rows));
    return pcell_points_f64(rows, pcell_map_count(map));
}

void assert_same_points(pcell_points a, pcell_points b)
{
    ck_assert_uint_eq(a.count, b.count);
    ck_assert(memcmp(a.data, b.data, a.count * a.stride) == 0);
}

pcell_points small_scan(size_t frame)
{
    const struct lidar lidar = {.rings = 32, .columns = 360};
    float *xyz = test_memory(lidar.rings * lidar.columns, sizeof(float[3]));
    return pcell_points_f32(xyz, drive_scan(lidar, frame, xyz));
}

pcell_registration tracked(pcell_lease *lease, pcell_map *map, pcell_points scan,
                           const pcell_transform *prior)
{
    pcell_registration result;
    pcell_registration_init(&result);
    assert_ok(pcell_map_track(lease, map, scan, prior, &result));
    return result;
}

void assert_pose_near(const pcell_transform *found, pcell_transform truth, double distance,
                      double degrees)
{
    ck_assert_double_le(motion_distance_apart(found, &truth, (double[]){0, 0, 0}), distance);
    ck_assert_double_le(motion_degrees_apart(found, &truth), degrees);
}

bool tests_are_small(void)
{
    return getenv("POINTCELL_SMALL_TESTS") != NULL;
}
