/* Intrinsics files: a list of four or five numbers, or a camera matrix. */
#include "formats/text/intrinsics.h"

#include "formats/text/names.h"
#include "formats/text/sheet_notation.h"
#include "formats/text/text_row.h"
#include "support/sized.h"

#include <math.h>
#include <sys/param.h>

#define EXPECTED "expected 'fx fy cx cy depth_units_per_metre' or a 3x3 camera matrix"

enum field { FX, FY, CX, CY, DEPTH_UNITS, FIELDS };
enum { MOST_NUMBERS = 4 * 4 + 1 };

/* The fields that a line names, in its order. */
struct header {
    enum field fields[FIELDS];
    size_t count;
    uint64_t other_words; /* A bit for each column that it names otherwise. */
    bool is_comment;
};

struct numbers {
    double values[MOST_NUMBERS];
    size_t count;
    size_t first_row;   /* How many stand on the first line. */
    bool has_short_row; /* Only the depth unit may follow a matrix on a line of its own. */
    struct header header;
};

void(pcell_intrinsics_init)(pcell_intrinsics *intrinsics, size_t size)
{
    const pcell_intrinsics defaults = {.depth_units_per_metre = 1000};
    sized_init(intrinsics, size, &defaults, sizeof defaults);
}

const char *intrinsics_fault(const pcell_intrinsics *camera)
{
    if (!isfinite(camera->fx + camera->fy + camera->cx + camera->cy +
                  camera->depth_units_per_metre))
        return "a number is not finite";
    if (camera->fx == 0 || camera->fy == 0)
        return "the focal lengths fx and fy must not be 0";
    if (camera->depth_units_per_metre <= 0)
        return "depth_units_per_metre must be above 0, as 1000 is for millimetres";
    return NULL;
}

/* FIELDS for a word that names none. */
static enum field field_named(struct span word)
{
    word = name_without_unit(word);
    static const char *const names[] = {"fx", "fy", "cx", "cy"};
    for (enum field field = FX; field <= CY; field++) {
        if (span_is(word, names[field]))
            return field;
    }
    static const char *const unit_endings[] = {"scale", "factor", "units", "metre", "meter"};
    for (size_t i = 0; i < sizeof unit_endings / sizeof unit_endings[0]; i++) {
        if (span_ends_with(word, unit_endings[i]))
            return DEPTH_UNITS;
    }
    return FIELDS;
}

static uint64_t column_bit(size_t column)
{
    return UINT64_C(1) << MIN(column, 63);
}

/* False unless the line names fx, fy, cx and cy. */
static bool parse_header(struct name_line names, struct header *header)
{
    bool is_named[FIELDS] = {false};
    struct span word;
    for (size_t column = 0; names_next(&names, &word); column++) {
        if (word.length == 0)
            continue;
        const enum field field = field_named(word);
        if (field == FIELDS || is_named[field]) {
            header->other_words |= column_bit(column);
        } else {
            header->fields[header->count++] = field;
            is_named[field] = true;
        }
    }
    return is_named[FX] && is_named[FY] && is_named[CX] && is_named[CY];
}

static void find_header(const struct sheet *sheet, struct numbers *numbers)
{
    for (size_t i = 0; i < sheet->headings; i++) {
        const struct sample_line *line = &sheet->sample.lines[i];
        struct header header = {.is_comment = line->is_comment};
        if (parse_header(names_after_lead(line->text, sheet->separator), &header))
            numbers->header = header;
    }
}

static bool is_note(const struct header *header, size_t column, struct span cell)
{
    return !header->is_comment && (header->other_words & column_bit(column)) &&
           cell_kind(cell) != CELL_NUMBER;
}

static pcell_status take_numbers(const struct sheet *sheet, struct span line,
                                 struct numbers *numbers)
{
    const size_t before = numbers->count;
    struct span rest = line;
    for (size_t column = 0; !line_is_empty_row(rest); column++) {
        struct span cell = {rest.start, 0};
        span_next_cell(&rest, sheet->separator, &cell);
        if (is_note(&numbers->header, column, cell))
            continue;
        if (numbers->count == MOST_NUMBERS)
            return FAIL_AT_LINE(sheet->input, "there are too many numbers; " EXPECTED);
        if (cell_kind(cell) == CELL_TEXT)
            return FAIL_AT_LINE(sheet->input, "'%s' is not a number; " EXPECTED,
                                span_excerpt(cell).text);
        TRY(sheet_parse_finite(sheet, line, cell, &numbers->values[numbers->count++]));
    }

    /* Decimal commas in a column of numbers show as rows of different lengths. */
    const size_t length = numbers->count - before;
    if (before == 0)
        numbers->first_row = length;
    if (numbers->has_short_row || (length != numbers->first_row && length != 1))
        return text_row_fail_count(sheet->input, line, sheet->separator, numbers->first_row);
    numbers->has_short_row = length != numbers->first_row;
    return PCELL_OK;
}

static pcell_status read_numbers(struct input *input, struct numbers *numbers)
{
    struct sheet sheet;
    TRY(sheet_open(&sheet, input, LONE_NUMBER_IS_ROW));
    find_header(&sheet, numbers);
    for (;;) {
        struct span line;
        TRY(sheet_next_row(&sheet, &line));
        if (line.length == 0)
            return PCELL_OK;
        TRY(take_numbers(&sheet, line, numbers));
    }
}

static pcell_status take_list(const struct input *input, const struct numbers *numbers,
                              pcell_intrinsics *camera)
{
    const struct header *header = &numbers->header;
    if (header->count < numbers->count && header->other_words != 0)
        return FAIL_IN_FILE(input, "the header does not name one of the five numbers as "
                                   "depth_units_per_metre; " EXPECTED);
    const bool may_lack_unit = header->is_comment && header->fields[CY + 1] == DEPTH_UNITS;
    if (header->count > numbers->count && !may_lack_unit)
        return FAIL_IN_FILE(input, "the header names five numbers, but there are four");

    double *const members[FIELDS] = {&camera->fx, &camera->fy, &camera->cx, &camera->cy,
                                     &camera->depth_units_per_metre};
    for (size_t i = 0; i < numbers->count; i++)
        *members[i < header->count ? header->fields[i] : i] = numbers->values[i];
    return PCELL_OK;
}

/* A matrix of 3x3, or padded to 4x4. MATLAB and Open3D write it transposed. */
static pcell_status take_matrix(const struct input *input, const double *matrix, size_t side,
                                pcell_intrinsics *camera)
{
    const bool is_transposed = matrix[2] == 0 && matrix[side + 2] == 0;
    const size_t down = is_transposed ? 1 : side;
    const size_t across = is_transposed ? side : 1;
    if (matrix[across] != 0 || matrix[down] != 0 || matrix[2 * down] != 0 ||
        matrix[2 * down + across] != 0 || matrix[2 * side + 2] != 1)
        return FAIL_IN_FILE(input, "a camera matrix has the rows 'fx 0 cx', '0 fy cy' and '0 0 1', "
                                   "but this has other numbers in place of the zeros and the one");
    camera->fx = matrix[0];
    camera->fy = matrix[side + 1];
    camera->cx = matrix[2 * across];
    camera->cy = matrix[down + 2 * across];
    return PCELL_OK;
}

static pcell_status interpret(const struct input *input, const struct numbers *numbers,
                              pcell_intrinsics *camera)
{
    /* The four of a list count as a square too. */
    size_t side = 2;
    while (side <= 4 && numbers->count != side * side && numbers->count != side * side + 1)
        side++;
    const bool is_plain_list = numbers->first_row == 1 || numbers->first_row >= 4;
    if (side > 4 || (side == 2 && !is_plain_list))
        return FAIL_IN_FILE(input, "it holds %zu numbers, %zu on the first line; " EXPECTED,
                            numbers->count, numbers->first_row);

    if (side == 2)
        return take_list(input, numbers, camera);
    if (numbers->count > side * side)
        camera->depth_units_per_metre = numbers->values[side * side];
    return take_matrix(input, numbers->values, side, camera);
}

static pcell_status read_camera(struct input *input, pcell_intrinsics *camera)
{
    struct numbers numbers = {0};
    TRY(read_numbers(input, &numbers));
    TRY(interpret(input, &numbers, camera));

    if (intrinsics_fault(camera))
        return FAIL_IN_FILE(input, "%s", intrinsics_fault(camera));
    if (camera->depth_units_per_metre < 1)
        return FAIL_IN_FILE(input, "the depth unit is below 1, so it may be metres per unit: give "
                                   "depth units per metre, as 1000 is for millimetres");
    return PCELL_OK;
}

pcell_status pcell_intrinsics_read(const char *path, pcell_intrinsics *intrinsics)
{
    if (!path || !intrinsics)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_intrinsics_read: the path or intrinsics is NULL");
    pcell_intrinsics camera;
    pcell_intrinsics_init(&camera);
    TRY(sized_read(intrinsics, &camera, sizeof camera, "pcell_intrinsics"));

    struct input input;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK)
        status = read_camera(&input, &camera);
    input_close(&input);
    if (status == PCELL_OK)
        sized_write(intrinsics, &camera, sizeof camera);
    return status;
}
