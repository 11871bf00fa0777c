/* Reading PLY: a header that declares elements and their properties, then each element's rows. */
#include "formats/formats.h"
#include "formats/ply_types.h"
#include "formats/rows.h"
#include "formats/text/number.h"

#include <inttypes.h>

enum { MOST_ELEMENTS = 64 };

struct element {
    struct excerpt name;
    uint64_t rows;
    struct columns columns;
};

struct header {
    bool has_encoding;
    enum encoding encoding;
    struct element elements[MOST_ELEMENTS];
    size_t element_count;
    struct element *vertices;
};

bool ply_recognise(struct span head)
{
    return span_starts_with(head, "ply\n") || span_starts_with(head, "ply\r");
}

static pcell_status parse_format(const struct input *input, struct header *header, struct span rest)
{
    const struct span word = span_next_word(&rest);
    if (span_is(word, "ascii"))
        header->encoding = ENCODING_TEXT;
    else if (span_is(word, "binary_little_endian"))
        header->encoding = ENCODING_LITTLE_ENDIAN;
    else if (span_is(word, "binary_big_endian"))
        header->encoding = ENCODING_BIG_ENDIAN;
    else
        return FAIL_AT_LINE(input, "'%s' is not a PLY format", span_excerpt(word).text);
    header->has_encoding = true;
    return PCELL_OK;
}

static pcell_status parse_element(const struct input *input, struct header *header,
                                  struct span rest)
{
    if (header->element_count == MOST_ELEMENTS)
        return FAIL_AT_LINE(input, "there are more than %d elements", MOST_ELEMENTS);
    struct element *element = &header->elements[header->element_count++];
    const struct span name = span_next_word(&rest);
    element->name = span_excerpt(name);
    if (!number_parse_count(span_trim(rest), &element->rows))
        return FAIL_AT_LINE(input, "'%s' is not a number of rows",
                            span_excerpt(span_trim(rest)).text);
    if (span_is(name, "vertex")) {
        if (header->vertices)
            return FAIL_AT_LINE(input, "there is a second vertex element");
        header->vertices = element;
    }
    return PCELL_OK;
}

static pcell_status parse_type(const struct input *input, struct span word, pcell_type *type)
{
    for (*type = PCELL_FLOAT32; *type <= PCELL_UINT64; (*type)++) {
        const char *classic = ply_type_name(*type);
        if (span_is(word, type_name(*type)) || (classic && span_is(word, classic)))
            return PCELL_OK;
    }
    return FAIL_AT_LINE(input, "'%s' is not a PLY type", span_excerpt(word).text);
}

static pcell_status parse_property(const struct input *input, struct header *header,
                                   struct span rest)
{
    if (header->element_count == 0)
        return FAIL_AT_LINE(input, "a property comes before any element");
    struct span word = span_next_word(&rest);
    const bool is_list = span_is(word, "list");
    pcell_type length_type = PCELL_UINT8;
    if (is_list) {
        TRY(parse_type(input, span_next_word(&rest), &length_type));
        if (length_type == PCELL_FLOAT32 || length_type == PCELL_FLOAT64)
            return FAIL_AT_LINE(input, "a list's length must be an integer");
        word = span_next_word(&rest);
    }
    pcell_type type = PCELL_FLOAT32;
    TRY(parse_type(input, word, &type));

    struct columns *columns = &header->elements[header->element_count - 1].columns;
    TRY(columns_declare(columns, input, span_trim(rest), type));
    if (is_list) {
        columns_last(columns)->kind = COLUMN_LIST;
        columns_last(columns)->length_type = length_type;
    }
    return PCELL_OK;
}

static pcell_status read_header(struct input *input, struct header *header)
{
    struct span line;
    TRY(input_line(input, &line));
    if (!span_is(line, "ply"))
        return FAIL_IN_FILE(input, "it is not a PLY file: its first line is not 'ply'");
    for (;;) {
        TRY(input_line(input, &line));
        if (line.length == 0)
            return FAIL_IN_FILE(input, "it is truncated: the header has no end_header");
        if (span_is(line, "end_header"))
            break;
        struct span rest = line;
        const struct span keyword = span_next_word(&rest);
        if (span_is(keyword, "format"))
            TRY(parse_format(input, header, rest));
        else if (span_is(keyword, "element"))
            TRY(parse_element(input, header, rest));
        else if (span_is(keyword, "property"))
            TRY(parse_property(input, header, rest));
        else if (!span_is(keyword, "comment") && !span_is(keyword, "obj_info"))
            return FAIL_AT_LINE(input, "'%s' does not belong in a PLY header",
                                span_excerpt(line).text);
    }
    if (!header->has_encoding)
        return FAIL_IN_FILE(input, "the header has no format line");
    if (!header->vertices)
        return FAIL_IN_FILE(input, "the header has no vertex element");
    return PCELL_OK;
}

static pcell_status read_vertices(struct input *input, struct header *header, pcell_cloud *cloud)
{
    static const char *const encodings[] = {[ENCODING_TEXT] = "ASCII",
                                            [ENCODING_LITTLE_ENDIAN] = "binary",
                                            [ENCODING_BIG_ENDIAN] = "big-endian binary"};
    cloud_name_format(cloud, "%s PLY", encodings[header->encoding]);
    cloud->columns = header->vertices->columns;
    header->vertices->columns = (struct columns){0};
    TRY(columns_assign_roles(&cloud->columns, input));
    cloud_lay_out(cloud, header->encoding == ENCODING_TEXT);
    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        if (column->kind == COLUMN_LIST)
            cloud_note_left_out(cloud, "the list '%s'", span_excerpt(span_of(column->name)).text);
    }
    return rows_read(input, cloud, header->vertices->rows, header->encoding);
}

static void note_element(pcell_cloud *cloud, const struct element *element)
{
    const char *plural = element->rows == 1 ? "" : "s";
    if (element->rows == 0)
        return;
    if (span_is(span_of(element->name.text), "face"))
        cloud_note_left_out(cloud, "%" PRIu64 " face%s", element->rows, plural);
    else
        cloud_note_left_out(cloud, "%" PRIu64 " row%s of '%s'", element->rows, plural,
                            element->name.text);
}

/* More than a line end after the last row means that the header miscounts or omits something. */
static pcell_status note_trailing_bytes(struct input *input, pcell_cloud *cloud)
{
    const size_t line_end_bytes = 2;
    struct span rest;
    TRY(input_peek(input, line_end_bytes + 1, &rest));
    if (rest.length > line_end_bytes)
        cloud_note_left_out(cloud, "data that the header does not declare");
    return PCELL_OK;
}

/* Elements after the vertices are walked too, to find out whether the file is whole. */
static pcell_status read_elements(struct input *input, struct header *header, pcell_cloud *cloud)
{
    for (size_t i = 0; i < header->element_count; i++) {
        const struct element *element = &header->elements[i];
        if (element == header->vertices) {
            TRY(read_vertices(input, header, cloud));
        } else {
            TRY(rows_skip(input, &element->columns, element->rows, header->encoding));
            note_element(cloud, element);
        }
    }
    if (header->encoding == ENCODING_TEXT)
        return rows_expect_end(input);
    return note_trailing_bytes(input, cloud);
}

pcell_status ply_read(struct input *input, pcell_cloud *cloud)
{
    struct header header = {0};
    pcell_status status = read_header(input, &header);
    if (status == PCELL_OK)
        status = read_elements(input, &header, cloud);
    for (size_t i = 0; i < header.element_count; i++)
        columns_clear(&header.elements[i].columns);
    return status;
}
