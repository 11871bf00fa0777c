/* Reading and writing an array, in whichever format. */
#include "formats/choice.h"
#include "support/memory.h"

#include <sys/stat.h>

#define ARRAY_FORMATS ".fvecs, .bvecs, .ivecs, text tables, " CLOUD_FORMATS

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
    TRY(format_of_input(input, ARRAY_FORMATS, &format));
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

static pcell_status read_part(struct input *input, pcell_array *array)
{
    TRY(read_any_array(input, array));
    if (!input->part.is_taken)
        TRY(array_keep_run(array, input_take_part(input, array->rows)));
    array->file_rows = (size_t)input->part.file_rows;
    return PCELL_OK;
}

/* A pipe is refused unopened: once another reader has drained it, opening it would wait forever. */
static pcell_status check_part(const char *path, size_t part, size_t parts)
{
    if (part >= parts)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "%s: there is no part %zu among %zu parts, which are numbered from 0", path,
                    part, parts);
    struct stat file;
    if (parts > 1 && stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))
        return FAIL(PCELL_ERROR_FILE,
                    "%s: a pipe or device cannot be read in parts; save it as a file first", path);
    return PCELL_OK;
}

pcell_status pcell_array_read_part(const char *path, size_t part, size_t parts, pcell_array **array)
{
    if (array)
        *array = NULL;
    if (!path || !array)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_array_read: the path or the array is NULL");
    TRY(check_part(path, part, parts));
    *array = memory_zeroed(1, sizeof **array);
    if (!*array)
        return PCELL_ERROR_MEMORY;

    struct input input;
    pcell_status status = input_open(&input, path);
    input.part = (struct input_part){.index = part, .count = parts};
    if (status == PCELL_OK)
        status = read_part(&input, *array);
    input_close(&input);
    return array_hand_over(status, array);
}

pcell_status pcell_array_read(const char *path, pcell_array **array)
{
    return pcell_array_read_part(path, 0, 1, array);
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
