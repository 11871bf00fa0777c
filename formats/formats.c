/* The table of formats, and the choice among them. */
#include "formats/formats.h"

#include "formats/image.h"
#include "support/float_mode.h"
#include "support/memory.h"
#include "support/sized.h"

enum { HEAD_BYTES = 4096, MOST_EXTENSIONS = 5 };

#define CLOUD_FORMATS "PLY, PCD, LAS, LAZ, OBJ, XYZ text, .npy and KITTI or 8-D .bin"
#define WRITTEN_CLOUDS ".ply, .pcd, .las, .laz, .csv, .tsv, .txt, .xyz, .pts or .npy"
#define ARRAY_FORMATS ".fvecs, .bvecs, .ivecs, text tables, " CLOUD_FORMATS

struct format {
    const char *name;
    const char *extensions[MOST_EXTENSIONS];
    const char *magic; /* What its files start with, where that is enough to know them. */
    bool (*recognise)(struct span head);
    pcell_status (*read)(struct input *input, pcell_cloud *cloud);
    pcell_status (*write)(struct output *output, const struct export_job *job);
    pcell_status (*read_array)(struct input *input, pcell_array *array);
    pcell_status (*write_array)(struct output *output, pcell_vectors vectors);
};

static pcell_status refuse_image(struct input *input, pcell_cloud *cloud)
{
    (void)cloud;
    return FAIL_IN_FILE(input, "a PNG image holds no points, unless it is read as a depth image "
                               "with its camera's intrinsics");
}

/* The first match wins. Formats without a reader are here to be refused by name. */
static const struct format formats[] = {
    {"PLY", {".ply"}, .recognise = ply_recognise, .read = ply_read, .write = ply_write},
    {"PCD", {".pcd"}, .recognise = pcd_recognise, .read = pcd_read, .write = pcd_write},
    {"XYZ text", {".xyz"}, .read = xyz_read, .write = xyz_write},
    {"PTS", {".pts"}, .read = xyz_read, .write = pts_write},
    {"CSV",
     {".csv"},
     .read = xyz_read,
     .write = csv_cloud_write,
     .read_array = table_read,
     .write_array = csv_write},
    {"TSV", {".tsv"}, .read = xyz_read, .write = tsv_write, .read_array = table_read},
    {"text", {".txt"}, .read = xyz_read, .write = xyz_write, .read_array = table_read},
    {"NumPy .npy",
     {".npy"},
     NPY_MAGIC,
     .read = npy_cloud_read,
     .write = npy_cloud_write,
     .read_array = npy_read,
     .write_array = npy_write},
    {".fvecs", {".fvecs"}, .read_array = fvecs_read, .write_array = fvecs_write},
    {".bvecs", {".bvecs"}, .read_array = bvecs_read, .write_array = bvecs_write},
    {".ivecs", {".ivecs"}, .read_array = ivecs_read, .write_array = ivecs_write},
    {"nuScenes .pcd.bin", {".pcd.bin"}, .magic = NULL},
    {"KITTI or 8-D .bin", {".bin"}, .read = bin_read},
    {"PNG", {".png"}, PNG_MAGIC, .read = refuse_image},
    {"CloudCompare .bin", {NULL}, .magic = "CCB2"},
    {"LAS", {".las"}, "LASF", .read = las_read, .write = las_write},
    {"LAZ", {".laz"}, .read = las_read, .write = laz_write},
    {"E57", {".e57"}, .magic = "ASTM-E57"},
    {"OBJ", {".obj"}, .recognise = obj_recognise, .read = obj_read},
    {"spreadsheet, .npz or ZIP", {".xlsx", ".xls", ".ods", ".npz", ".zip"}, .magic = "PK\x03\x04"},
    {"gzip", {".gz"}, .magic = NULL},
};

enum { FORMAT_COUNT = sizeof formats / sizeof formats[0] };

static const struct format *format_by_content(struct span head)
{
    for (const struct format *format = formats; format < formats + FORMAT_COUNT; format++) {
        if (format->magic && span_starts_with(head, format->magic))
            return format;
        if (format->recognise && format->recognise(without_byte_order_mark(head)))
            return format;
    }
    return NULL;
}

static const struct format *format_by_extension(const char *path)
{
    for (const struct format *format = formats; format < formats + FORMAT_COUNT; format++) {
        for (size_t i = 0; i < MOST_EXTENSIONS && format->extensions[i]; i++) {
            if (span_ends_with(span_of(path), format->extensions[i]))
                return format;
        }
    }
    return NULL;
}

/* `readable` lists the formats for a message. */
static pcell_status find_format(struct input *input, const char *readable,
                                const struct format **found)
{
    struct span head;
    TRY(input_peek(input, HEAD_BYTES, &head));
    if (head.length == 0)
        return FAIL_IN_FILE(input, "it is empty");
    if (head.length > HEAD_BYTES)
        head.length = HEAD_BYTES;

    const struct format *format = format_by_content(head);
    if (!format)
        format = format_by_extension(input->path);
    if (!format && span_contains(head, '\0') && !is_utf16(head))
        return FAIL_IN_FILE(input, "its format is unknown; pointcell reads %s", readable);
    *found = format ? format : format_by_extension(".txt");
    return PCELL_OK;
}

static pcell_status read_any_cloud(struct input *input, pcell_cloud *cloud)
{
    const struct format *format = NULL;
    TRY(find_format(input, CLOUD_FORMATS, &format));
    if (!format->read)
        return FAIL_IN_FILE(input,
                            "%s files are not supported as clouds; pointcell reads " CLOUD_FORMATS,
                            format->name);
    TRY(format->read(input, cloud));
    return cloud_settle_colors(cloud);
}

pcell_status pcell_cloud_read(const char *path, pcell_cloud **cloud)
{
    if (cloud)
        *cloud = NULL;
    if (!path || !cloud)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_cloud_read: the path or the cloud is NULL");
    *cloud = memory_zeroed(1, sizeof **cloud);
    if (!*cloud)
        return PCELL_ERROR_MEMORY;

    struct input input;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK)
        status = read_any_cloud(&input, *cloud);
    input_close(&input);
    return cloud_hand_over(status, cloud);
}

/* `name` is the format that the caller asks for, with or without its dot, or NULL. */
static pcell_status find_writer(const char *path, const char *name, const struct format **found)
{
    if (name) {
        char extension[16];
        snprintf(extension, sizeof extension, ".%s", name);
        *found = format_by_extension(extension);
    } else {
        *found = format_by_extension(path);
        if (!*found && output_is_stream(path))
            *found = format_by_extension(".ply");
    }
    if (*found && (*found)->write)
        return PCELL_OK;
    return FAIL(PCELL_ERROR_ARGUMENT, "%s: a cloud is written only as " WRITTEN_CLOUDS, path);
}

static pcell_status write_job(const char *path, struct export_job *job)
{
    const struct format *format = NULL;
    TRY(find_writer(path, job->options.format, &format));
    TRY(export_prepare(job));
    struct output output;
    pcell_status status = output_open(&output, path);
    if (status == PCELL_OK)
        status = format->write(&output, job);
    return output_close(&output, status);
}

pcell_status pcell_cloud_write(const char *path, const pcell_cloud *cloud,
                               const pcell_write_options *options, pcell_write_report *report)
{
    if (!path || !cloud)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_cloud_write: the path or the cloud is NULL");
    pcell_write_report own_report = {0};
    struct export_job job = {.cloud = cloud, .report = &own_report};
    TRY(sized_read(options, &job.options, sizeof job.options, "pcell_write_options"));
    if (report)
        TRY(sized_check(report, sizeof own_report, "pcell_write_report"));

    const float_mode saved = float_mode_enter();
    const pcell_status status = write_job(path, &job);
    float_mode_leave(saved);
    if (report && status == PCELL_OK)
        sized_write(report, &own_report, sizeof own_report);
    return status;
}

static pcell_status read_positions(const struct format *format, struct input *input,
                                   pcell_array *array)
{
    pcell_cloud *cloud = memory_zeroed(1, sizeof *cloud);
    if (!cloud)
        return PCELL_ERROR_MEMORY;
    pcell_status status = format->read(input, cloud);
    if (status == PCELL_OK) {
        const pcell_points points = pcell_cloud_points(cloud);
        status = array_copy(array, pcell_vectors_of_points(points), points.type);
    }
    pcell_cloud_free(cloud);
    return status;
}

static pcell_status read_any_array(struct input *input, pcell_array *array)
{
    const struct format *format = NULL;
    TRY(find_format(input, ARRAY_FORMATS, &format));
    if (!format->read && !format->read_array)
        return FAIL_IN_FILE(input, "%s files are not supported; pointcell reads " ARRAY_FORMATS,
                            format->name);

    if (!format->read_array)
        return read_positions(format, input, array);

    /* Text can be either, and its header decides. */
    if (format->read == xyz_read) {
        struct input preview;
        TRY(input_preview(input, &preview));
        if (xyz_has_header(preview))
            return read_positions(format, input, array);
    }
    return format->read_array(input, array);
}

pcell_status pcell_array_read(const char *path, pcell_array **array)
{
    if (array)
        *array = NULL;
    if (!path || !array)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_array_read: the path or the array is NULL");
    *array = memory_zeroed(1, sizeof **array);
    if (!*array)
        return PCELL_ERROR_MEMORY;

    struct input input;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK)
        status = read_any_array(&input, *array);
    input_close(&input);
    return array_hand_over(status, array);
}

pcell_status pcell_array_write(const char *path, pcell_vectors vectors)
{
    if (!path)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_array_write: the path is NULL");
    TRY(array_check_view(&vectors));
    const struct format *format = format_by_extension(path);
    if (!format && output_is_stream(path))
        format = format_by_extension(".csv");
    if (!format || !format->write_array)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "%s: the name of an array must end in .npy, .csv, .fvecs, .bvecs or .ivecs",
                    path);
    struct output output;
    pcell_status status = output_open(&output, path);
    if (status == PCELL_OK)
        status = format->write_array(&output, vectors);
    return output_close(&output, status);
}
