/* A local map for odometry: the surfaces around a moving scanner, kept up to date scan by scan.
 *
 *     pcell_map *map;
 *     pcell_map_create(NULL, &map);
 *     pcell_registration result;
 *     pcell_registration_init(&result);
 *     while (next_scan(&scan) && pcell_map_track(NULL, map, scan, NULL, &result) == PCELL_OK)
 *         use(result.transform);
 *     pcell_map_free(map);
 *
 * A pose maps a scan's coordinates to the map's. It must be rigid, and may lie anywhere. Scans skip
 * the same rows as in registration.h. docs/odometry.md has the method and its limits.
 */
#ifndef POINTCELL_MAP_H
#define POINTCELL_MAP_H

#include <pointcell/registration.h>

typedef struct pcell_map_options {
    size_t size;
    pcell_method method; /* PCELL_METHOD_GICP, the default, or _PLANE or _POINT. */
    /* Scans are averaged in cells of this size, and the map's points lie about as far apart.
     * Default: PCELL_AUTOMATIC, from the first scan. */
    double voxel;
    /* Points farther than this from a scan's centre, its median on each axis, are left out.
     * Default: PCELL_AUTOMATIC, from the first scan. */
    double range;
    unsigned neighbors;      /* For a scan's normals: 3 to 256. Default: 10. */
    unsigned max_iterations; /* For one scan. Default: 100. */
    /* A fit that pairs less than this share of a scan is rejected. Default: 0.4. */
    double least_fitness;
} pcell_map_options;

PCELL_API void pcell_map_options_init(pcell_map_options *options, size_t size);
#define pcell_map_options_init(options) pcell_map_options_init(options, sizeof(pcell_map_options))

/* A call that changes a map must have it alone. After a failure the map still has its points, and
 * perhaps a part of the scan. */
typedef struct pcell_map pcell_map;

/* Makes an empty map. `options` may be NULL for the defaults. */
PCELL_API pcell_status pcell_map_create(const pcell_map_options *options, pcell_map **map);

PCELL_API void pcell_map_free(pcell_map *map);

/* Adds the parts of a scan that the map lacks. One that fills under 100 cells adds nothing. */
PCELL_API pcell_status pcell_map_add(pcell_lease *lease, pcell_map *map, pcell_points scan,
                                     const pcell_transform *pose);

/* Drops the points that lie farther than `distance` from `center`. */
PCELL_API pcell_status pcell_map_drop_beyond(pcell_map *map, const double center[3],
                                             double distance);

/* Finds a scan's pose. The run starts from `prior`, the predicted pose, and weak directions stay as
 * they are there. `reach` is how far the prior may have put points from their places, or
 * PCELL_AUTOMATIC for as far as the scan's size allows.
 *
 * The transform is the prior itself after PCELL_TOO_FEW_POINTS, which means an empty map or a scan
 * of under 100 cells, and after PCELL_NO_CORRESPONDENCES, which includes a rejected fit. That
 * one's `fitness` is still given. */
PCELL_API pcell_status pcell_map_register(pcell_lease *lease, const pcell_map *map,
                                          pcell_points scan, const pcell_transform *prior,
                                          double reach, pcell_registration *result);

/* One step of odometry: registers the next scan, adds it if it has converged, weak directions or
 * not, and drops what is then out of range. The reach follows the recent priors' errors.
 *
 * With a NULL `prior`, the motion between the last two scans is repeated. The first scan is then
 * expected at the pose of the latest pcell_map_add(), or else at the identity.
 *
 * A scan that starts an empty map is added at its prior, with the outcome PCELL_NOT_RUN. So is the
 * tenth in a row that does not fit, in place of all that the map held, with PCELL_RESTARTED. */
PCELL_API pcell_status pcell_map_track(pcell_lease *lease, pcell_map *map, pcell_points scan,
                                       const pcell_transform *prior, pcell_registration *result);

PCELL_API size_t pcell_map_count(const pcell_map *map);

/* Writes pcell_map_count() packed rows of x, y and z. */
PCELL_API pcell_status pcell_map_copy_points(const pcell_map *map, double *xyz);

#endif
