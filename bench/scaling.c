/* Registers two simulated maps of a given size, and prints their time and memory as JSON.
 *
 * A map joins scans from a square of street crossings, so it grows at constant density. The
 * motion turns a larger map less, so that points move equally far at every size.
 */
#include "bench/measure.h"
#include "examples/motion.h"
#include "examples/town.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMED_ITERATIONS = 10 };

/* How far the turn alone moves the middle of a map's edge, in metres. */
static const double TURN_AT_EDGE = 0.2;

struct survey {
    size_t points;
    double offset; /* Of the scanner from each crossing, so that no two maps share samples. */
    uint64_t seed;
    pcell_transform motion; /* From the town's frame to the map's. */
};

static size_t crossings_per_side(size_t points)
{
    return (size_t)ceil(sqrt((double)points / SCAN_POINTS));
}

static pcell_transform scanner_pose(const struct survey *survey, size_t scan)
{
    const size_t side = crossings_per_side(survey->points);
    const size_t row = scan / side;
    const size_t column = scan % side;
    const double middle = floor((double)side / 2);
    return motion_from(TOWN_BLOCK * ((double)column - middle) + survey->offset,
                       TOWN_BLOCK * ((double)row - middle) + survey->offset, 0, 0, 0);
}

/* Appends a scan's returns to the `count` rows of `map`, and returns their new count. */
static size_t add_scan(const struct survey *survey, size_t scan, float *map, size_t count)
{
    static float returns[3 * SCAN_POINTS];
    const pcell_transform pose = scanner_pose(survey, scan);
    town_scan(&pose, survey->seed + scan, returns);

    for (size_t i = 0; i < SCAN_POINTS && count < survey->points; i++) {
        const double seen[3] = {returns[3 * i], returns[3 * i + 1], returns[3 * i + 2]};
        if (seen[0] == 0 && seen[1] == 0 && seen[2] == 0)
            continue;
        double in_town[3];
        double in_map[3];
        motion_apply(&pose, seen, in_town);
        motion_apply(&survey->motion, in_town, in_map);
        for (size_t axis = 0; axis < 3; axis++)
            map[3 * count + axis] = (float)in_map[axis];
        count++;
    }
    return count;
}

static float *make_map(struct survey survey)
{
    float *map = allocate(survey.points, 3 * sizeof *map);
    for (size_t scan = 0, count = 0; count < survey.points; scan++)
        count = add_scan(&survey, scan, map, count);
    return map;
}

static pcell_transform motion_for(size_t points)
{
    const double half_width = TOWN_BLOCK * (double)crossings_per_side(points) / 2;
    return motion_from(0.3, -0.2, 0.05, 0, TURN_AT_EDGE / half_width * 180 / M_PI);
}

static void measure(pcell_lease *lease, pcell_points source, pcell_points target,
                    const pcell_transform *truth)
{
    const pcell_registration_options options = classic_gicp(0);
    pcell_registration result;
    pcell_registration_init(&result);
    const double start = seconds_now();
    require(pcell_register(lease, source, target, &options, &result));
    const double seconds = seconds_now() - start;

    printf("{\"seconds\": %.9f, \"peak_bytes\": %.0f, ", seconds, peak_resident_bytes());
    printf("\"iterations\": %u, \"error\": %.9f, ", result.iterations,
           motion_distance_apart(&result.transform, truth, result.center));
    printf("\"iteration_seconds\": %.9f}\n",
           seconds_per_iteration(lease, source, target, options, TIMED_ITERATIONS));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        die("expected POINTS WORKERS");
    const size_t points = (size_t)number_argument(argv[1]);
    pcell_lease *lease = lease_workers(PCELL_DEVICE_CPU, (unsigned)number_argument(argv[2]));

    const pcell_transform truth = motion_for(points);
    float *source = make_map((struct survey){.points = points, .motion = pcell_identity()});
    float *target =
        make_map((struct survey){.points = points, .offset = 0.5, .seed = points, .motion = truth});
    measure(lease, pcell_points_f32(source, points), pcell_points_f32(target, points), &truth);

    free(target);
    free(source);
    pcell_lease_free(lease);
    return EXIT_SUCCESS;
}
