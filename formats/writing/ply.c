/* Writing PLY, little-endian or ASCII. */
#include "formats/formats.h"
#include "formats/ply_types.h"
#include "formats/writing/table.h"

/* Open3D passes over a property that is called ushort, but not one that is called uint16. */
static const char *type_word(pcell_type type)
{
    return type == PCELL_UINT16 ? type_name(type) : ply_type_name(type);
}

static pcell_status write_header(struct output *output, const struct fields *fields)
{
    const char *encoding = fields->job->options.as_text ? "ascii" : "binary_little_endian";
    TRY(output_print(output, "ply\nformat %s 1.0\nelement vertex %zu\n", encoding,
                     fields->job->count));
    for (size_t i = 0; i < fields->count; i++) {
        const struct field *field = &fields->items[i];
        TRY(output_print(output, "property %s %s\n", type_word(field->type), field->name));
    }
    return output_print(output, "end_header\n");
}

pcell_status ply_write(struct output *output, const struct export_job *job)
{
    static const struct dialect dialect = {.naming = NAMES_AS_WORDS};
    return table_write(output, job, &dialect, write_header,
                       job->options.as_text ? ' ' : BINARY_ROWS);
}
