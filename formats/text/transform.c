/* Transform files: four rows of four numbers. */
#include "formats/output.h"
#include "formats/text/sheet_notation.h"
#include "formats/text/text_row.h"

static pcell_status parse_row(const struct sheet *sheet, struct span line, double row[4])
{
    if (line_tally(line, sheet->separator).width != 4)
        return text_row_fail_count(sheet->input, line, sheet->separator, 4);
    struct span rest = line;
    struct span cell;
    for (size_t i = 0; i < 4 && span_next_cell(&rest, sheet->separator, &cell); i++)
        TRY(sheet_parse_finite(sheet, line, cell, &row[i]));
    return PCELL_OK;
}

static pcell_status read_rows(struct input *input, pcell_transform *transform)
{
    struct sheet sheet;
    TRY(sheet_open(&sheet, input, LONE_NUMBER_IS_ROW));
    size_t rows = 0;
    for (;;) {
        struct span line;
        TRY(sheet_next_row(&sheet, &line));
        if (line.length == 0)
            break;
        if (rows == 4)
            return FAIL_AT_LINE(input, "a transform has four rows, and this is a fifth");
        TRY(parse_row(&sheet, line, transform->m[rows++]));
    }
    if (rows < 4)
        return FAIL_IN_FILE(input, "a transform has four rows of four numbers, but this has %zu",
                            rows);
    return PCELL_OK;
}

pcell_status pcell_transform_read(const char *path, pcell_transform *transform)
{
    if (!path || !transform)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_transform_read: the path or transform is NULL");
    struct input input;
    pcell_transform found;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK)
        status = read_rows(&input, &found);
    input_close(&input);
    if (status == PCELL_OK)
        *transform = found;
    return status;
}

pcell_status pcell_transform_write(const char *path, const pcell_transform *transform)
{
    if (!path || !transform)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_transform_write: the path or transform is NULL");
    struct output output;
    pcell_status status = output_open(&output, path);
    for (size_t i = 0; i < 4 && status == PCELL_OK; i++) {
        const double *row = transform->m[i];
        status = output_print(&output, "%.17g %.17g %.17g %.17g\n", row[0], row[1], row[2], row[3]);
    }
    return output_close(&output, status);
}
