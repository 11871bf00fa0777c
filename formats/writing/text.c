/* Writing a cloud as lines of text: CSV, TSV, XYZ and PTS. */
#include "formats/formats.h"
#include "formats/writing/cells.h"
#include "formats/writing/table.h"

static pcell_status write_names(struct output *output, const struct fields *fields, char separator)
{
    for (size_t i = 0; i < fields->count; i++) {
        char cell[CELL_BYTES(NAME_BYTES)];
        *cell_print(cell, fields->items[i].name, separator) = '\0';
        TRY(output_print(output, "%s%c", cell, i + 1 < fields->count ? separator : '\n'));
    }
    return PCELL_OK;
}

static pcell_status write_csv_header(struct output *output, const struct fields *fields)
{
    return write_names(output, fields, ',');
}

static pcell_status write_tsv_header(struct output *output, const struct fields *fields)
{
    return write_names(output, fields, '\t');
}

/* Readers of XYZ expect numbers alone, but pass over a comment. */
static pcell_status write_xyz_header(struct output *output, const struct fields *fields)
{
    if (fields->count == 3 && fields->job->count > 0)
        return PCELL_OK;
    TRY(output_print(output, "# "));
    return write_names(output, fields, ' ');
}

static pcell_status write_pts_header(struct output *output, const struct fields *fields)
{
    return output_print(output, "%zu\n", fields->job->count);
}

/* Text declares no type and is read as doubles, so a float's shortest digits round it. */
static pcell_status write_text(struct output *output, const struct export_job *job,
                               const struct dialect *dialect, header_writer *write_header,
                               char separator)
{
    struct export_job adapted = *job;
    adapted.position_type = job->rounding_type;
    return table_write(output, &adapted, dialect, write_header, separator);
}

static const struct dialect spreadsheet = {
    .naming = NAMES_AS_CELLS,
    .text_form = TEXT_AS_CELLS,
    .has_long_integers = true,
};

pcell_status csv_cloud_write(struct output *output, const struct export_job *job)
{
    return write_text(output, job, &spreadsheet, write_csv_header, ',');
}

pcell_status tsv_write(struct output *output, const struct export_job *job)
{
    return write_text(output, job, &spreadsheet, write_tsv_header, '\t');
}

pcell_status xyz_write(struct output *output, const struct export_job *job)
{
    static const struct dialect dialect = {
        .naming = NAMES_AS_PLAIN_CELLS,
        .text_form = TEXT_AS_CELLS,
        .has_long_integers = true,
    };
    return write_text(output, job, &dialect, write_xyz_header, ' ');
}

pcell_status pts_write(struct output *output, const struct export_job *job)
{
    static const struct dialect dialect = {.is_intensity_and_color = true};
    return write_text(output, job, &dialect, write_pts_header, ' ');
}
