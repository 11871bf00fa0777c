/* Usage: cost RESIDUAL_FILE CERES_LIBRARY COUNT TURNS
 *
 * Times Snavely's reprojection error and its Jacobian on one thread, in turns with Ceres'
 * automatic derivatives. Prints JSON. */
#include "bench/measure.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { CAMERA = 9, POINT = 3, PARAMETERS = CAMERA + POINT, RESIDUALS = 2, INPUTS = 2 };
enum { DERIVATIVES = RESIDUALS * PARAMETERS };

/* A turn repeats its work up to about this many evaluations, so that the clock can resolve it. */
enum { EVALUATIONS_IN_A_TURN = 50000, MOST_TURNS = 101 };

struct range {
    double low;
    double high;
};

/* Cameras that are turned by up to 50 degrees, and points that lie in front of them. */
static const struct range parameter_ranges[PARAMETERS] = {
    {-0.5, 0.5}, {-0.5, 0.5}, {-0.5, 0.5},   {-1, 1}, {-1, 1}, {-12, -8},
    {400, 800},  {-0.1, 0.1}, {-0.01, 0.01}, {-2, 2}, {-2, 2}, {-2, 2},
};
static const struct range input_ranges[INPUTS] = {{-300, 300}, {-300, 300}};

static struct {
    const char *(*version)(void);
    void (*observe)(const double *observed, size_t count);
    void (*evaluate)(const double *parameters, double *residuals, double *jacobians);
} ceres;

struct contestant {
    const char *name;
    void (*run)(const struct contestant *contestant);
    pcell_engine engine;
    pcell_cost_layout layout;

    pcell_lease *lease;
    pcell_cost *cost;
    pcell_cost_batch batch;
    double seconds[MOST_TURNS];
};

static void run_ceres(const struct contestant *contestant)
{
    const pcell_cost_batch *batch = &contestant->batch;
    ceres.evaluate(batch->parameters, batch->residuals, batch->jacobians);
}

static void run_singly(const struct contestant *contestant)
{
    const pcell_cost_batch *batch = &contestant->batch;
    for (size_t i = 0; i < batch->count; i++) {
        const double *parameters = batch->parameters + i * PARAMETERS;
        double *derivatives = batch->jacobians + i * DERIVATIVES;
        const double *const blocks[] = {parameters, parameters + CAMERA};
        double *jacobians[] = {derivatives, derivatives + RESIDUALS * CAMERA};
        require(pcell_cost_evaluate(contestant->cost, batch->inputs + i * INPUTS, blocks,
                                    batch->residuals + i * RESIDUALS, jacobians));
    }
}

static void run_batch(const struct contestant *contestant)
{
    require(pcell_cost_evaluate_batch(contestant->lease, contestant->cost, &contestant->batch));
}

static void load_ceres(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        die(dlerror());
    ceres.version = dlsym(library, "ceres_version");
    ceres.observe = dlsym(library, "ceres_observe");
    ceres.evaluate = dlsym(library, "ceres_evaluate");
}

/* Where one of an evaluation's `width` values lies in an array of the batch. */
static size_t place_of(const pcell_cost_batch *batch, size_t width, size_t evaluation, size_t value)
{
    if (batch->layout == PCELL_COST_PLANES)
        return value * batch->count + evaluation;
    return evaluation * width + value;
}

/* Every contestant draws the same values, whatever its layout. */
static double *draw(const pcell_cost_batch *batch, const struct range *ranges, size_t width)
{
    unsigned short seed[3] = {1, 2, (unsigned short)width};
    double *values = allocate(batch->count * width, sizeof *values);
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t j = 0; j < width; j++) {
            const double span = ranges[j].high - ranges[j].low;
            values[place_of(batch, width, i, j)] = ranges[j].low + span * erand48(seed);
        }
    }
    return values;
}

static void prepare(struct contestant *contestant, const pcell_graph *graph, size_t count)
{
    pcell_cost_batch *batch = &contestant->batch;
    pcell_cost_batch_init(batch);
    batch->count = count;
    batch->layout = contestant->layout;
    batch->inputs = draw(batch, input_ranges, INPUTS);
    batch->parameters = draw(batch, parameter_ranges, PARAMETERS);
    batch->residuals = allocate(count * RESIDUALS, sizeof(double));
    batch->jacobians = allocate(count * DERIVATIVES, sizeof(double));
    if (contestant->run == run_ceres) {
        ceres.observe(batch->inputs, count);
        return;
    }
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = contestant->engine;
    contestant->lease = lease_workers(PCELL_DEVICE_CPU, 1);
    require(pcell_cost_compile(contestant->lease, graph, &options, &contestant->cost));
}

/* Seconds for each evaluation. */
static double time_turn(const struct contestant *contestant)
{
    const size_t count = contestant->batch.count;
    const size_t runs = MAX(EVALUATIONS_IN_A_TURN / count, 1);
    contestant->run(contestant); /* Warms the caches. */
    const double start = seconds_now();
    for (size_t i = 0; i < runs; i++)
        contestant->run(contestant);
    return (seconds_now() - start) / (double)(runs * count);
}

/* The residuals come first, and then the derivatives. */
static double output_of(const pcell_cost_batch *batch, size_t evaluation, size_t output)
{
    if (output < RESIDUALS)
        return batch->residuals[place_of(batch, RESIDUALS, evaluation, output)];
    return batch->jacobians[place_of(batch, DERIVATIVES, evaluation, output - RESIDUALS)];
}

/* The largest gap between two outputs, relative to the larger of 1 and the reference's. */
static double disagreement(const pcell_cost_batch *batch, const pcell_cost_batch *reference)
{
    double largest = 0;
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t j = 0; j < RESIDUALS + DERIVATIVES; j++) {
            const double expected = output_of(reference, i, j);
            const double gap = fabs(output_of(batch, i, j) - expected) / fmax(fabs(expected), 1);
            if (!isfinite(gap))
                die("an output is not finite");
            largest = fmax(largest, gap);
        }
    }
    return largest;
}

static struct contestant contestants[] = {
    {"ceres", .run = run_ceres},
    {"compiler, single", run_singly, PCELL_ENGINE_COMPILER, .layout = PCELL_COST_ROWS},
    {"compiler, planes", run_batch, PCELL_ENGINE_COMPILER, .layout = PCELL_COST_PLANES},
    {"compiler, rows", run_batch, PCELL_ENGINE_COMPILER, .layout = PCELL_COST_ROWS},
    {"interpreter, single", run_singly, PCELL_ENGINE_INTERPRETER, .layout = PCELL_COST_ROWS},
    {"interpreter, planes", run_batch, PCELL_ENGINE_INTERPRETER, .layout = PCELL_COST_PLANES},
    {"interpreter, rows", run_batch, PCELL_ENGINE_INTERPRETER, .layout = PCELL_COST_ROWS},
};
enum { CONTESTANTS = sizeof contestants / sizeof contestants[0] };

static void print_results(size_t turns)
{
    printf("{\"version\": \"%s\"", ceres.version());
    for (size_t i = 0; i < CONTESTANTS; i++)
        printf(",\n\"%s\": {\"seconds\": %g, \"disagreement\": %g}", contestants[i].name,
               median(contestants[i].seconds, turns),
               disagreement(&contestants[i].batch, &contestants[0].batch));
    printf("}\n");
}

int main(int argc, char **argv)
{
    if (argc != 5)
        die("expected RESIDUAL_FILE CERES_LIBRARY COUNT TURNS");
    pcell_graph *graph = NULL;
    require(pcell_graph_read(argv[1], &graph));
    load_ceres(argv[2]);
    const size_t count = (size_t)fmax(number_argument(argv[3]), 1);
    const size_t turns = (size_t)fmin(number_argument(argv[4]), MOST_TURNS);
    for (size_t i = 0; i < CONTESTANTS; i++)
        prepare(&contestants[i], graph, count);
    pcell_graph_free(graph);

    for (size_t turn = 0; turn < turns; turn++)
        for (size_t i = 0; i < CONTESTANTS; i++)
            contestants[i].seconds[turn] = time_turn(&contestants[i]);
    print_results(turns);
    return EXIT_SUCCESS;
}
