#include "formats/choice.h"

#include "formats/image.h"

enum { HEAD_BYTES = 4096 };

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

const struct format *format_by_extension(const char *path)
{
    for (const struct format *format = formats; format < formats + FORMAT_COUNT; format++) {
        for (size_t i = 0; i < MOST_EXTENSIONS && format->extensions[i]; i++) {
            if (span_ends_with(span_of(path), format->extensions[i]))
                return format;
        }
    }
    return NULL;
}

pcell_status format_of_input(struct input *input, const char *readable, const struct format **found)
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
