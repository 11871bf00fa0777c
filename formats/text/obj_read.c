/* Reading the vertices of a Wavefront OBJ file, with their colours and normals. */
#include "formats/formats.h"
#include "formats/text/cells.h"
#include "formats/text/lines.h"
#include "formats/text/number.h"
#include "formats/text/obj_normals.h"
#include "formats/text/text_row.h"
#include "formats/text/xyz_columns.h"
#include "support/memory.h"

#include <string.h>

#define COMMON_KEYWORDS "v vn vt vp f l p g o s mtllib usemtl"

enum { MOST_VERTEX_NUMBERS = 7 }; /* x y z red green blue alpha */

/* Normals may come anywhere and colours on any vertex, so the cloud is made only at the end. */
struct mesh {
    struct input *input;
    pcell_array positions;
    pcell_array colors;
    pcell_array normals;
    pcell_array corners;
    pcell_array statement; /* The letters of one that runs over several lines. */
    size_t faces;
    size_t lines;
    size_t texture_coordinates;
    size_t fourth_values; /* Weights and alphas other than 1. */
};

bool obj_recognise(struct span head)
{
    struct input preview = input_of_text(span_whole_lines(head));
    struct span line;
    struct span comment;
    while (input_line(&preview, &line) == PCELL_OK && line.length > 0) {
        if (line_is_comment(line, &comment))
            continue;
        const struct span keyword = span_next_word(&line);
        if (span_is(keyword, "v"))
            return line_tally(line, SEPARATOR_BLANKS).numbers >= 3;
        if (!span_is_among(keyword, COMMON_KEYWORDS))
            break;
    }
    return false;
}

static pcell_status append_row(pcell_array *array, const void *row)
{
    char *to = NULL;
    TRY(array_append(array, array->dimensions, &to));
    memcpy(to, row, array->dimensions * pcell_type_bytes(array->type));
    array->rows++;
    return PCELL_OK;
}

static pcell_status parse_numbers(const struct mesh *mesh, struct span line, double *numbers,
                                  size_t count)
{
    struct span rest = line;
    for (size_t i = 0; i < count; i++) {
        const struct span word = span_next_word(&rest);
        if (!number_parse(word, &numbers[i]))
            return text_row_fail_number(mesh->input, line, SEPARATOR_BLANKS, word);
    }
    return PCELL_OK;
}

/* A fourth number is a weight for rational curves, which does not move the point. */
static pcell_status take_vertex(struct mesh *mesh, struct span line)
{
    const size_t count = span_count_cells(line, SEPARATOR_BLANKS);
    if (count < 3 || count == 5 || count > MOST_VERTEX_NUMBERS)
        return FAIL_AT_LINE(mesh->input,
                            "a vertex has x, y and z, and then perhaps a weight or a colour, but "
                            "this has %zu values",
                            count);
    double numbers[MOST_VERTEX_NUMBERS];
    TRY(parse_numbers(mesh, line, numbers, count));
    mesh->fourth_values += count % 3 == 1 && numbers[count - 1] != 1;
    if (count >= 6)
        TRY(append_row(&mesh->colors, &numbers[3]));
    return append_row(&mesh->positions, numbers);
}

static pcell_status take_normal(struct mesh *mesh, struct span line)
{
    double numbers[3];
    if (span_count_cells(line, SEPARATOR_BLANKS) != 3)
        return text_row_fail_count(mesh->input, line, SEPARATOR_BLANKS, 3);
    TRY(parse_numbers(mesh, line, numbers, 3));
    return append_row(&mesh->normals, numbers);
}

/* Indices count from 1, or back from the latest if they are negative. */
static bool parse_index(struct span text, size_t defined, uint64_t *index)
{
    const bool counts_back = span_starts_with(text, "-");
    uint64_t size = 0;
    if (!number_parse_count(span_after(text, counts_back), &size) || size == 0)
        return false;
    *index = counts_back ? defined - size : size - 1;
    return !counts_back || size <= defined;
}

/* A corner is "vertex/texture/normal", of which the last two may be missing. */
static pcell_status take_corner(struct mesh *mesh, struct span word)
{
    struct span parts[3];
    struct span rest = word;
    for (size_t i = 0; i < 3; i++) {
        if (!span_next_cell(&rest, '/', &parts[i]))
            return PCELL_OK;
    }
    struct obj_corner corner;
    if (!parse_index(parts[0], mesh->positions.rows, &corner.vertex) ||
        !parse_index(parts[2], mesh->normals.rows, &corner.normal))
        return FAIL_AT_LINE(mesh->input, "'%s' does not name a vertex and a normal",
                            span_excerpt(word).text);
    return append_row(&mesh->corners, &corner);
}

static pcell_status take_face(struct mesh *mesh, struct span line)
{
    mesh->faces++;
    for (struct span word; span_next_cell(&line, SEPARATOR_BLANKS, &word);)
        TRY(take_corner(mesh, word));
    return PCELL_OK;
}

static struct span without_remark(struct span line)
{
    const char *remark = memchr(line.start, '#', line.length);
    return span_trim(remark ? (struct span){line.start, (size_t)(remark - line.start)} : line);
}

static bool is_continued(struct span line)
{
    return span_ends_with(line, "\\");
}

/* Adds a blank after the piece, in place of any backslash. */
static pcell_status append_piece(pcell_array *statement, struct span piece)
{
    const size_t length = piece.length - is_continued(piece);
    char *to = NULL;
    TRY(array_append(statement, length + 1, &to));
    memcpy(to, piece.start, length);
    to[length] = ' ';
    return PCELL_OK;
}

static pcell_status join_lines(struct mesh *mesh, struct span *line)
{
    pcell_array *statement = &mesh->statement;
    statement->values = 0;
    TRY(append_piece(statement, *line));
    while (is_continued(*line)) {
        TRY(text_line(mesh->input, line));
        *line = without_remark(*line);
        TRY(append_piece(statement, *line));
        TRY(input_check_line_length(mesh->input, statement->values));
    }
    *line = (struct span){statement->data, statement->values};
    return PCELL_OK;
}

static pcell_status take_statement(struct mesh *mesh, struct span line)
{
    const struct span keyword = span_next_word(&line);
    if (span_is(keyword, "v"))
        return take_vertex(mesh, line);
    if (span_is(keyword, "vn"))
        return take_normal(mesh, line);
    if (span_is(keyword, "f"))
        return take_face(mesh, line);
    mesh->lines += span_is(keyword, "l");
    mesh->texture_coordinates += span_is(keyword, "vt");
    return PCELL_OK;
}

/* Only statements that we read are joined: in any other, the backslash may end a Windows path. */
static pcell_status take_line(struct mesh *mesh, struct span line)
{
    line = without_remark(line);
    struct span words = line;
    if (is_continued(line) && span_is_any_of(span_next_word(&words), "v vn f"))
        TRY(join_lines(mesh, &line));
    return take_statement(mesh, line);
}

static pcell_status read_mesh(struct mesh *mesh)
{
    struct span line;
    do {
        TRY(text_line(mesh->input, &line));
        TRY(take_line(mesh, line));
    } while (line.length > 0);
    if (mesh->positions.rows == 0)
        return FAIL_IN_FILE(mesh->input, "it holds no vertices: no line starts with 'v'");
    return PCELL_OK;
}

/* Replaces the normals with one for each vertex, or with none if nothing ties the two together.
 * Clouds have no faces, and list their normals in the order of their vertices. */
static pcell_status tie_normals(struct mesh *mesh)
{
    struct obj_corner *corners = (void *)mesh->corners.data;
    const size_t vertices = mesh->positions.rows;
    bool are_in_order = mesh->normals.rows == vertices;
    for (size_t i = 0; i < mesh->corners.rows; i++) {
        if (corners[i].vertex >= vertices || corners[i].normal >= mesh->normals.rows)
            return FAIL_IN_FILE(mesh->input, "a face names a vertex or a normal that is not there");
        are_in_order = are_in_order && corners[i].vertex == corners[i].normal;
    }
    if (are_in_order || mesh->corners.rows == 0)
        return PCELL_OK;

    double *tied = memory_zeroed(vertices, 3 * sizeof *tied);
    if (!tied)
        return PCELL_ERROR_MEMORY;
    obj_normals_from_corners(tied, (void *)mesh->normals.data, corners, mesh->corners.rows);
    memory_free(mesh->normals.data);
    mesh->normals.data = (char *)tied;
    mesh->normals.rows = vertices;
    return PCELL_OK;
}

static void note_count(pcell_cloud *cloud, size_t count, const char *one, const char *several)
{
    if (count > 0)
        cloud_note_left_out(cloud, "%zu %s", count, count == 1 ? one : several);
}

static void note_left_out(const struct mesh *mesh, pcell_cloud *cloud)
{
    note_count(cloud, mesh->faces, "face", "faces");
    note_count(cloud, mesh->lines, "line", "lines");
    note_count(cloud, mesh->texture_coordinates, "texture coordinate", "texture coordinates");
    note_count(cloud, mesh->fourth_values, "weight or alpha", "weights or alphas");
    if (mesh->normals.rows != mesh->positions.rows)
        note_count(cloud, mesh->normals.rows, "normal of no vertex", "normals of no vertex");
    if (mesh->colors.rows != mesh->positions.rows)
        note_count(cloud, mesh->colors.rows, "vertex's colour", "vertices' colours");
}

static pcell_status make_cloud(const struct mesh *mesh, pcell_cloud *cloud)
{
    const size_t count = mesh->positions.rows;
    const pcell_array *const sources[] = {[ROLE_POSITION] = &mesh->positions,
                                          [ROLE_NORMAL] = &mesh->normals,
                                          [ROLE_COLOR] = &mesh->colors};
    for (enum role role = ROLE_POSITION; role <= ROLE_COLOR; role++) {
        if (sources[role]->rows == count)
            TRY(columns_add_triple(&cloud->columns, role, PCELL_FLOAT64));
    }
    cloud_lay_out(cloud, true);
    char *records = NULL;
    TRY(cloud_append(cloud, count, &records));

    const struct value_layout in_triples = {PCELL_FLOAT64, 3 * sizeof(double), HOST_IS_BIG_ENDIAN};
    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *field = &cloud->columns.items[i];
        values_copy(records + field->offset, cloud_layout(cloud, field),
                    sources[field->role]->data + field->axis * sizeof(double), in_triples, count);
    }
    xyz_narrow_colors(cloud);
    note_left_out(mesh, cloud);
    return PCELL_OK;
}

pcell_status obj_read(struct input *input, pcell_cloud *cloud)
{
    const pcell_array triples = {.type = PCELL_FLOAT64, .dimensions = 3};
    struct mesh mesh = {.input = input,
                        .positions = triples,
                        .colors = triples,
                        .normals = triples,
                        .corners = {.type = PCELL_UINT64, .dimensions = 2},
                        .statement = {.type = PCELL_UINT8}};
    cloud_name_format(cloud, "OBJ");
    pcell_status status = read_mesh(&mesh);
    if (status == PCELL_OK)
        status = tie_normals(&mesh);
    if (status == PCELL_OK)
        status = make_cloud(&mesh, cloud);
    memory_free(mesh.positions.data);
    memory_free(mesh.colors.data);
    memory_free(mesh.normals.data);
    memory_free(mesh.corners.data);
    memory_free(mesh.statement.data);
    return status;
}
