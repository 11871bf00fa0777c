/* Writing PCD 0.7, binary or ASCII. */
#include "formats/formats.h"
#include "formats/writing/table.h"

/* PCL declares a packed rgb as a float, except in text, where some of those floats would be NaN. */
static char type_letter(const struct field *field, bool as_text)
{
    if (field_is_packed(field))
        return !as_text && span_is(span_of(field->name), "rgb") ? 'F' : 'U';
    if (type_is_float(field->type))
        return 'F';
    return type_name(field->type)[0] == 'u' ? 'U' : 'I';
}

static pcell_status write_declarations(struct output *output, const struct fields *fields)
{
    const struct field *items = fields->items;
    TRY(output_print(output, "FIELDS"));
    for (size_t i = 0; i < fields->count; i++)
        TRY(output_print(output, " %s", items[i].name));
    TRY(output_print(output, "\nSIZE"));
    for (size_t i = 0; i < fields->count; i++)
        TRY(output_print(output, " %zu", pcell_type_bytes(items[i].type)));
    TRY(output_print(output, "\nTYPE"));
    for (size_t i = 0; i < fields->count; i++)
        TRY(output_print(output, " %c", type_letter(&items[i], fields->job->options.as_text)));
    TRY(output_print(output, "\nCOUNT"));
    for (size_t i = 0; i < fields->count; i++)
        TRY(output_print(output, " %zu", items[i].count));
    return output_print(output, "\n");
}

static pcell_status write_header(struct output *output, const struct fields *fields)
{
    const size_t points = fields->job->count;
    const size_t width = fields->width > 0 ? fields->width : points;
    const size_t height = fields->width > 0 ? points / fields->width : 1;
    TRY(output_print(output, "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\n"));
    TRY(write_declarations(output, fields));
    TRY(output_print(output, "WIDTH %zu\nHEIGHT %zu\nVIEWPOINT 0 0 0 1 0 0 0\n", width, height));
    return output_print(output, "POINTS %zu\nDATA %s\n", points,
                        fields->job->options.as_text ? "ascii" : "binary");
}

/* Open3D reads doubles in a binary PCD as zeros, and normals in the positions' type whatever their
 * own. It reads them rightly as text, if they are all doubles. */
static struct export_job for_open3d(struct export_job job)
{
    if (job.position_type == PCELL_FLOAT64 ||
        (job.has_normals && job.normal_type == PCELL_FLOAT64)) {
        job.position_type = PCELL_FLOAT64;
        job.normal_type = PCELL_FLOAT64;
        job.options.as_text = true;
    }
    return job;
}

pcell_status pcd_write(struct output *output, const struct export_job *job)
{
    static const struct dialect dialect = {
        .naming = NAMES_AS_WORDS,
        .has_long_integers = true,
        .has_arrays = true,
        .has_grid = true,
        .has_pcl_fields = true,
    };
    const struct export_job adapted = for_open3d(*job);
    return table_write(output, &adapted, &dialect, write_header,
                       adapted.options.as_text ? ' ' : BINARY_ROWS);
}
