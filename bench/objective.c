/* Usage: objective WORKERS TURNS
 *
 * Times point to plane on two simulated scans, built in and written as a residual, in turns. Prints
 * JSON. */
#include "bench/measure.h"
#include "examples/motion.h"
#include "examples/town.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMED_ITERATIONS = 10, MOST_TURNS = 101 };

struct scene {
    pcell_lease *lease;
    pcell_points source;
    pcell_points target;
};

struct contestant {
    const char *name;
    pcell_objective *objective; /* NULL for the built-in method. */
    pcell_transform pose;
    double whole_seconds[MOST_TURNS];
    double iteration_seconds[MOST_TURNS];
};

static pcell_points scan_from(pcell_transform pose, uint64_t seed)
{
    float *xyz = allocate(SCAN_POINTS, 3 * sizeof *xyz);
    town_scan(&pose, seed, xyz);
    return pcell_points_f32(xyz, SCAN_POINTS);
}

static pcell_objective *compile_plane(pcell_lease *lease, pcell_engine engine)
{
    pcell_graph *graph = NULL;
    require(pcell_graph_parse("residual dot(p - q, nq)", NULL, &graph));
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = engine;
    pcell_objective *objective = NULL;
    require(pcell_objective_compile(lease, graph, &options, &objective));
    pcell_graph_free(graph);
    return objective;
}

static pcell_registration_options options_of(const struct contestant *contestant)
{
    pcell_registration_options options;
    pcell_registration_options_init(&options);
    options.method = PCELL_METHOD_PLANE;
    options.objective = contestant->objective;
    return options;
}

static double time_whole(const struct scene *scene, struct contestant *contestant)
{
    const pcell_registration_options options = options_of(contestant);
    pcell_registration result;
    pcell_registration_init(&result);
    const double start = seconds_now();
    require(pcell_register(scene->lease, scene->source, scene->target, &options, &result));
    const double seconds = seconds_now() - start;
    if (result.outcome != PCELL_CONVERGED)
        die("a registration did not converge");
    contestant->pose = result.transform;
    return seconds;
}

static double time_iteration(const struct scene *scene, const struct contestant *contestant)
{
    pcell_registration_options options = options_of(contestant);
    options.voxel = 0;
    options.max_distance = 1;
    return seconds_per_iteration(scene->lease, scene->source, scene->target, options,
                                 TIMED_ITERATIONS);
}

/* How far apart two poses put any source point, as a share of the farthest one's range. */
static double disagreement(pcell_points source, const pcell_transform *a, const pcell_transform *b)
{
    const float *xyz = source.data;
    double gap = 0;
    double range = 0;
    for (size_t i = 0; i < source.count; i++, xyz += 3) {
        const double point[3] = {xyz[0], xyz[1], xyz[2]};
        gap = fmax(gap, motion_distance_apart(a, b, point));
        range = fmax(range, hypot(point[0], point[1]));
    }
    return gap / range;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        die("expected WORKERS TURNS");
    const size_t turns = (size_t)fmin(number_argument(argv[2]), MOST_TURNS);
    const struct scene scene = {
        .lease = lease_workers(PCELL_DEVICE_CPU, (unsigned)number_argument(argv[1])),
        .source = scan_from(motion_from(0.8, -0.3, 0.05, 1, 4), 1),
        .target = scan_from(pcell_identity(), 2),
    };
    struct contestant contestants[] = {
        {"built in", .objective = NULL},
        {"compiler", .objective = compile_plane(scene.lease, PCELL_ENGINE_COMPILER)},
        {"interpreter", .objective = compile_plane(scene.lease, PCELL_ENGINE_INTERPRETER)},
    };
    const size_t count = sizeof contestants / sizeof contestants[0];

    for (size_t turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < count; i++)
            contestants[i].whole_seconds[turn] = time_whole(&scene, &contestants[i]);
        for (size_t i = 0; i < count; i++)
            contestants[i].iteration_seconds[turn] = time_iteration(&scene, &contestants[i]);
    }

    printf("{\"points\": %d", SCAN_POINTS);
    for (size_t i = 0; i < count; i++) {
        struct contestant *contestant = &contestants[i];
        printf(",\n\"%s\": {\"whole\": %g, \"iteration\": %g, \"disagreement\": %g}",
               contestant->name, median(contestant->whole_seconds, turns),
               median(contestant->iteration_seconds, turns),
               disagreement(scene.source, &contestant->pose, &contestants[0].pose));
        pcell_objective_free(contestant->objective);
    }
    printf("}\n");
    pcell_lease_free(scene.lease);
    return EXIT_SUCCESS;
}
