/* A libFuzzer target for each parser, chosen by --parser=NAME. scripts/fuzz builds and runs it. */
#include "batch/inputs.h"
#include "support/view.h"

#include <pointcell/pointcell.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_READINGS = 4, PATH_BYTES = 64 };

static const char *const written_formats[] = {"ply", "pcd", "las", "csv", "xyz", "npy"};
enum { WRITTEN_FORMATS = sizeof written_formats / sizeof written_formats[0] };

/* Both are in memory. The readers go by names too, so they get links in the working folder. */
static int input_file;
static int output_file;

static size_t variation;
static volatile double sink;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", what, pcell_last_error());
    abort();
}

/* No input is large enough to run out of memory honestly. */
static bool succeeds(pcell_status status)
{
    require(status == PCELL_OK || status == PCELL_ERROR_FILE || status == PCELL_ERROR_ARGUMENT,
            "bad input gave another error");
    return status == PCELL_OK;
}

static void touch_points(pcell_points points)
{
    const pcell_colors colors = points.colors;
    const size_t color_bytes = colors.channels * pcell_type_bytes(colors.type);
    for (size_t row = 0; row < points.count; row++) {
        double point[3];
        view_read(points, row, point);
        sink = point[0] + point[1] + point[2];
        if (colors.data)
            sink = ((const uint8_t *)colors.data)[row * colors.stride + color_bytes - 1];
    }
}

static void write_and_read_back(const pcell_cloud *cloud)
{
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.format = written_formats[variation % WRITTEN_FORMATS];
    options.as_text = variation / WRITTEN_FORMATS % 2 && options.format[0] == 'p';
    pcell_write_report report;
    pcell_write_report_init(&report);
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/self/fd/%d", output_file);
    require(ftruncate(output_file, 0) == 0, "cannot empty the output");
    if (!succeeds(pcell_cloud_write(path, cloud, &options, &report)) || report.points == 0)
        return;

    pcell_cloud *again = NULL;
    snprintf(path, sizeof path, "output.%s", options.format);
    require(pcell_cloud_read(path, &again) == PCELL_OK, "what was written does not open");
    require(pcell_cloud_points(again).count == report.points, "what was written lost rows");
    pcell_cloud_free(again);
}

static void read_cloud(const char *path)
{
    pcell_cloud *cloud = NULL;
    if (!succeeds(pcell_cloud_read(path, &cloud)))
        return;
    touch_points(pcell_cloud_points(cloud));
    touch_points(pcell_cloud_normals(cloud));
    write_and_read_back(cloud);
    pcell_cloud_free(cloud);
}

static void compare_part(const char *path, pcell_vectors whole)
{
    const size_t parts = 2 + variation % 3;
    const size_t part = variation / 3 % parts;
    pcell_array *array = NULL;
    require(pcell_array_read_part(path, part, parts, &array) == PCELL_OK, "a part does not open");
    const pcell_vectors found = pcell_array_vectors(array);
    require(pcell_array_file_rows(array) == whole.count && found.type == whole.type &&
                found.dimensions == whole.dimensions,
            "a part has another shape");
    const size_t bytes = found.count * found.stride;
    const size_t start = whole.count * part / parts * whole.stride;
    require(bytes == 0 || memcmp(found.data, (const char *)whole.data + start, bytes) == 0,
            "a part has other values");
    pcell_array_free(array);
}

static void read_array(const char *path)
{
    pcell_array *array = NULL;
    pcell_array *doubles = NULL;
    if (succeeds(pcell_array_read(path, &array))) {
        succeeds(pcell_array_convert(pcell_array_vectors(array), PCELL_FLOAT64, &doubles));
        compare_part(path, pcell_array_vectors(array));
    }
    pcell_array_free(doubles);
    pcell_array_free(array);
}

static void read_transform(const char *path)
{
    pcell_transform transform;
    succeeds(pcell_transform_read(path, &transform));
}

static void read_intrinsics(const char *path)
{
    pcell_intrinsics intrinsics;
    pcell_intrinsics_init(&intrinsics);
    succeeds(pcell_intrinsics_read(path, &intrinsics));
}

static void read_depth(const char *path)
{
    const pcell_intrinsics camera = {sizeof camera, 500, 500, 4, 4, 1000};
    pcell_cloud *cloud = NULL;
    if (succeeds(pcell_cloud_read_depth(path, variation % 2 ? path : NULL, &camera, &cloud)))
        touch_points(pcell_cloud_points(cloud));
    pcell_cloud_free(cloud);
}

static void read_residual(const char *path)
{
    pcell_graph *graph = NULL;
    char *text = NULL;
    if (succeeds(pcell_graph_read(path, &graph)))
        succeeds(pcell_graph_emit(graph, PCELL_LANGUAGE_C, "evaluate", &text));
    pcell_text_free(text);
    pcell_graph_free(graph);
}

/* The jobs are not run, since they could write anywhere. */
static void read_jobs(const char *path)
{
    struct job_list list;
    struct inputs inputs = {0};
    if (succeeds(job_list_open(&list, path, "results", NULL)))
        succeeds(inputs_survey(&inputs, &list));
    inputs_free(&inputs);
    job_list_close(&list);
}

static const struct parser {
    const char *name;
    struct reading {
        const char *path;
        void (*read)(const char *path);
    } readings[MOST_READINGS];
} parsers[] = {
    {"ply", {{"input.ply", read_cloud}, {"input.ply", read_array}}},
    {"pcd", {{"input.pcd", read_cloud}, {"input.pcd", read_array}}},
    {"las", {{"input.las", read_cloud}, {"input.las", read_array}}},
    {"obj", {{"input.obj", read_cloud}}},
    {"npy", {{"input.npy", read_cloud}, {"input.npy", read_array}}},
    {"text", {{"input.xyz", read_cloud}, {"input.csv", read_array}}},
    {"raw",
     {{"input.bin", read_cloud},
      {"input.bin", read_array},
      {"input.fvecs", read_array},
      {"input.bvecs", read_array}}},
    {"settings", {{"input.txt", read_transform}, {"input.txt", read_intrinsics}}},
    {"png", {{"input.png", read_depth}}},
    {"residual", {{"input.residual", read_residual}}},
    {"jobs", {{"input.txt", read_jobs}}},
    {0},
};

static const struct parser *chosen;

static void link_to(int file, const char *name)
{
    char target[PATH_BYTES];
    snprintf(target, sizeof target, "/proc/self/fd/%d", file);
    unlink(name);
    require(symlink(target, name) == 0, "cannot make a link");
}

static const struct parser *find_parser(char *const *words)
{
    static const char flag[] = "--parser=";
    for (; *words; words++)
        for (const struct parser *parser = parsers; parser->name; parser++)
            if (strncmp(*words, flag, strlen(flag)) == 0 &&
                strcmp(*words + strlen(flag), parser->name) == 0)
                return parser;
    return NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature. */
int LLVMFuzzerInitialize(int *count, char ***words)
{
    (void)count;
    chosen = find_parser(*words);
    require(chosen, "--parser must name a parser");
    input_file = memfd_create("input", 0);
    output_file = memfd_create("output", 0);
    for (size_t i = 0; i < MOST_READINGS && chosen->readings[i].path; i++)
        link_to(input_file, chosen->readings[i].path);
    for (size_t i = 0; i < WRITTEN_FORMATS; i++) {
        char name[PATH_BYTES];
        snprintf(name, sizeof name, "output.%s", written_formats[i]);
        link_to(output_file, name);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    require(ftruncate(input_file, 0) == 0 && pwrite(input_file, data, size, 0) == (ssize_t)size,
            "cannot store the input");
    variation = size > 0 ? size + data[size - 1] : 0;
    for (size_t i = 0; i < MOST_READINGS && chosen->readings[i].path; i++)
        chosen->readings[i].read(chosen->readings[i].path);
    return 0;
}
