#include "tests/faults/calls.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum format { PLY, TEXT_PLY, PCD, LAS, CSV, PTS, NPY, FVECS };

static const char *const names[] = {
    [PLY] = "a.ply", [TEXT_PLY] = "b.ply", [PCD] = "a.pcd", [LAS] = "a.las",
    [CSV] = "a.csv", [PTS] = "a.pts",      [NPY] = "a.npy", [FVECS] = "a.fvecs",
};

struct path {
    char text[PATH_MAX];
};

static struct path path_in(const struct call *call, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", call->folder, name);
    return path;
}

static pcell_status note_cloud(struct call *call, const char *path)
{
    pcell_cloud *cloud = NULL;
    TRY(pcell_cloud_read(path, &cloud));
    const pcell_points points = pcell_cloud_points(cloud);
    for (size_t row = 0; row < points.count; row++)
        note_answer(call, (const char *)points.data + row * points.stride,
                    3 * pcell_type_bytes(points.type));
    for (size_t field = 0; field < pcell_cloud_field_count(cloud); field++)
        call->hash = hash_text(call->hash, pcell_cloud_field_name(cloud, field));

    /* This reads the other fields. */
    const pcell_transform identity = pcell_identity();
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.transform = &identity;
    const pcell_status status = pcell_cloud_write_check("copy.ply", cloud, &options, NULL);
    pcell_cloud_free(cloud);
    return status;
}

static pcell_status write_and_read_a_cloud(struct call *call)
{
    const struct path path = path_in(call, names[call->variant]);
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.as_text = call->variant == TEXT_PLY;
    pcell_cloud *cloud = NULL;
    TRY(pcell_cloud_create(call->source, &cloud));
    const pcell_status status = pcell_cloud_write(path.text, cloud, &options, NULL);
    pcell_cloud_free(cloud);
    TRY(status);
    return note_cloud(call, path.text);
}

static pcell_status write_and_read_an_array(struct call *call)
{
    const struct path path = path_in(call, names[call->variant]);
    const pcell_vectors bytes =
        pcell_vectors_of(call->source.data, call->source.count, CALL_DIMENSIONS, PCELL_UINT8);
    pcell_array *array = NULL;
    TRY(pcell_array_convert(bytes, PCELL_FLOAT32, &array));
    const pcell_status status = pcell_array_write(path.text, pcell_array_vectors(array));
    pcell_array_free(array);
    TRY(status);
    TRY(pcell_array_read_part(path.text, 1, 2, &array));
    const pcell_vectors rows = pcell_array_vectors(array);
    note_answer(call, rows.data, rows.count * rows.stride);
    pcell_array_free(array);
    return PCELL_OK;
}

static pcell_status write_text(const struct call *call, const char *name, const char *text)
{
    return pcell_bytes_write(path_in(call, name).text, text, strlen(text));
}

static pcell_status read_a_mesh(struct call *call)
{
    TRY(write_text(call, "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n"));
    return note_cloud(call, path_in(call, "a.obj").text);
}

static pcell_status read_a_survey(struct call *call)
{
    TRY(write_text(call, "a.txt",
                   "Point;Northing;Easting;Z;Code\n1;5,5;6,5;7;kerb\n2;1;2;3;tree\n"));
    return note_cloud(call, path_in(call, "a.txt").text);
}

static pcell_status write_and_read_a_transform(struct call *call)
{
    const struct path path = path_in(call, "pose.txt");
    pcell_transform transform = pcell_identity();
    TRY(pcell_transform_write(path.text, &transform));
    TRY(pcell_transform_read(path.text, &transform));
    note_answer(call, &transform, sizeof transform);
    return PCELL_OK;
}

static pcell_status note_file(struct call *call, const char *name)
{
    FILE *file = fopen(path_in(call, name).text, "r");
    if (!file)
        return FAIL(PCELL_ERROR_FILE, "%s was not written", name);
    char block[BUFSIZ];
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, file)) > 0;)
        note_answer(call, block, bytes);
    fclose(file);
    return PCELL_OK;
}

static pcell_status run_a_batch(struct call *call)
{
    static const char *const outputs[] = {"pose.txt", "pairs.csv", "rows.npy", "matches.csv"};
    TRY(pcell_array_write(path_in(call, "s.npy").text, pcell_vectors_of_points(call->source)));
    TRY(pcell_array_write(path_in(call, "t.npy").text, pcell_vectors_of_points(call->target)));
    TRY(write_text(call, "jobs.txt",
                   "register s.npy t.npy --voxel 0 --max-distance 1 --transform pose.txt "
                   "--correspondences pairs.csv\n"
                   "knn t.npy s.npy -k 2 --indices rows.npy\n"
                   "match s.npy t.npy --norm l2 -o matches.csv\n"));
    for (int i = 0; i < COUNT_OF(outputs); i++)
        unlink(path_in(call, outputs[i]).text);

    pcell_batch_report report;
    pcell_batch_report_init(&report);
    TRY(pcell_batch_run(call->lease, path_in(call, "jobs.txt").text, path_in(call, "results").text,
                        NULL, &report));
    if (report.failed > 0)
        return FAIL(report.system_failures == report.failed ? PCELL_ERROR_MEMORY : PCELL_ERROR_FILE,
                    "%s", report.first_error);
    for (int i = 0; i < COUNT_OF(outputs); i++)
        TRY(note_file(call, outputs[i]));
    return PCELL_OK;
}

const struct call_kind file_calls[] = {
    {"binary PLY", write_and_read_a_cloud, PLY},
    {"ASCII PLY", write_and_read_a_cloud, TEXT_PLY},
    {"PCD", write_and_read_a_cloud, PCD},
    {"LAS", write_and_read_a_cloud, LAS},
    {"a cloud in CSV", write_and_read_a_cloud, CSV},
    {"PTS", write_and_read_a_cloud, PTS},
    {"a cloud in .npy", write_and_read_a_cloud, NPY},
    {"an array in .npy", write_and_read_an_array, NPY},
    {"an array in CSV", write_and_read_an_array, CSV},
    {".fvecs", write_and_read_an_array, FVECS},
    {"OBJ", read_a_mesh, 0},
    {"a surveyor's table", read_a_survey, 0},
    {"a transform", write_and_read_a_transform, 0},
    {"a batch", run_a_batch, 0},
};
