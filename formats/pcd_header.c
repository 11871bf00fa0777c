#include "formats/pcd_header.h"

#include "formats/formats.h"
#include "formats/text/number.h"

#include <inttypes.h>
#include <string.h>

struct optional_count {
    bool given;
    uint64_t value;
};

/* Old headers leave out SIZE, TYPE and COUNT, which then stand for one float. */
struct header {
    char letters[MOST_VALUES_PER_ROW]; /* Each field's TYPE and SIZE, or 0. */
    uint8_t sizes[MOST_VALUES_PER_ROW];
    struct optional_count width;
    struct optional_count height;
    struct optional_count points;
};

bool pcd_recognise(struct span head)
{
    while (span_starts_with(head, "#") && !span_starts_with(head, "# .PCD")) {
        const char *end = memchr(head.start, '\n', head.length);
        if (!end)
            return false;
        head = span_after(head, (size_t)(end - head.start) + 1);
    }
    return span_starts_with(head, "# .PCD") || span_starts_with(head, "VERSION ") ||
           span_starts_with(head, "FIELDS ");
}

static pcell_status parse_names(const struct input *input, struct columns *columns,
                                struct span rest)
{
    if (columns->count > 0)
        return FAIL_AT_LINE(input, "the fields are named a second time");
    struct span name;
    while (span_next_cell(&rest, SEPARATOR_BLANKS, &name))
        TRY(columns_declare(columns, input, name, PCELL_FLOAT32));
    return PCELL_OK;
}

static bool parse_entry(struct header *header, struct columns *columns, struct span keyword,
                        size_t field, struct span entry)
{
    if (span_is(keyword, "TYPE")) {
        header->letters[field] = entry.start[0];
        return entry.length == 1;
    }
    const bool is_size = span_is(keyword, "SIZE");
    uint64_t number = 0;
    if (!number_parse_count(entry, &number) || number == 0 ||
        number > (is_size ? sizeof(double) : MOST_VALUES_PER_ROW))
        return false;
    if (is_size)
        header->sizes[field] = (uint8_t)number;
    else
        columns->items[field].count = (size_t)number;
    return true;
}

/* SIZE, TYPE or COUNT, with an entry for each field. */
static pcell_status parse_entries(const struct input *input, struct header *header,
                                  struct columns *columns, struct span keyword, struct span rest)
{
    const size_t entries = span_count_cells(rest, SEPARATOR_BLANKS);
    if (entries != columns->count)
        return FAIL_AT_LINE(input, "%s has %zu entries for %zu fields", span_excerpt(keyword).text,
                            entries, columns->count);
    for (size_t field = 0; field < entries; field++) {
        const struct span entry = span_next_word(&rest);
        if (!parse_entry(header, columns, keyword, field, entry))
            return FAIL_AT_LINE(input, "'%s' is not a usable %s", span_excerpt(entry).text,
                                span_excerpt(keyword).text);
    }
    return PCELL_OK;
}

static pcell_status parse_count(const struct input *input, struct span text,
                                struct optional_count *count)
{
    count->given = number_parse_count(text, &count->value);
    if (!count->given)
        return FAIL_AT_LINE(input, "'%s' is not a number of points", span_excerpt(text).text);
    return PCELL_OK;
}

static void note_viewpoint(pcell_cloud *cloud, struct span rest)
{
    static const double neutral[] = {0, 0, 0, 1, 0, 0, 0};
    for (size_t i = 0; i < sizeof neutral / sizeof neutral[0]; i++) {
        double value = 0;
        if (!number_parse(span_next_word(&rest), &value) || value != neutral[i]) {
            cloud_note_left_out(cloud, "the viewpoint");
            return;
        }
    }
}

static pcell_status parse_line(const struct input *input, struct header *header, pcell_cloud *cloud,
                               struct span keyword, struct span rest)
{
    if (span_is(keyword, "FIELDS") || span_is(keyword, "COLUMNS"))
        return parse_names(input, &cloud->columns, rest);
    if (span_is(keyword, "SIZE") || span_is(keyword, "TYPE") || span_is(keyword, "COUNT"))
        return parse_entries(input, header, &cloud->columns, keyword, rest);
    if (span_is(keyword, "WIDTH"))
        return parse_count(input, rest, &header->width);
    if (span_is(keyword, "HEIGHT"))
        return parse_count(input, rest, &header->height);
    if (span_is(keyword, "POINTS"))
        return parse_count(input, rest, &header->points);
    if (span_is(keyword, "VIEWPOINT"))
        note_viewpoint(cloud, rest);
    else if (!span_is(keyword, "VERSION") && !span_starts_with(keyword, "#"))
        return FAIL_AT_LINE(input, "'%s' does not belong in a PCD header",
                            span_excerpt(keyword).text);
    return PCELL_OK;
}

static pcell_status parse_data(const struct input *input, struct span word, enum pcd_data *data)
{
    if (span_is(word, "ascii"))
        *data = PCD_ASCII;
    else if (span_is(word, "binary"))
        *data = PCD_BINARY;
    else if (span_is(word, "binary_compressed"))
        *data = PCD_COMPRESSED;
    else
        return FAIL_AT_LINE(input, "'%s' is not a PCD encoding", span_excerpt(word).text);
    return PCELL_OK;
}

/* A TYPE is the initial of the type's name: Float, Int or Uint. */
static bool find_type(char letter, size_t size, pcell_type *type)
{
    const char initial[] = {letter, '\0'};
    for (*type = PCELL_FLOAT32; *type <= PCELL_UINT64; (*type)++) {
        if (pcell_type_bytes(*type) == size && span_is((struct span){type_name(*type), 1}, initial))
            return true;
    }
    return false;
}

static pcell_status settle_columns(const struct input *input, const struct header *header,
                                   struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        const struct span name = span_of(column->name);
        const size_t size = header->sizes[i] ? header->sizes[i] : sizeof(float);
        const char letter = (char)(header->letters[i] ? header->letters[i] : 'F');
        if (!find_type(letter, size, &column->type))
            return FAIL_IN_FILE(input, "the field '%s' has an unknown TYPE %s of SIZE %zu",
                                span_excerpt(name).text,
                                span_excerpt((struct span){&letter, 1}).text, size);
        if (span_is(name, "_"))
            column->kind = COLUMN_SKIPPED;
        if (column_may_be_packed_color(column))
            column->role = ROLE_PACKED_COLOR;
    }
    if (columns_row_values(columns) > MOST_VALUES_PER_ROW)
        return FAIL_IN_FILE(input, "a point has more than %d values", MOST_VALUES_PER_ROW);
    return columns_assign_roles(columns, input);
}

static pcell_status settle_points(const struct input *input, const struct header *header,
                                  pcell_cloud *cloud, uint64_t *points)
{
    *points = header->points.value;
    if (!header->width.given && !header->points.given)
        return FAIL_IN_FILE(input, "the header has no POINTS and no WIDTH");
    if (!header->width.given)
        return PCELL_OK;
    const uint64_t width = header->width.value;
    const uint64_t height = header->height.given ? header->height.value : 1;
    if (__builtin_mul_overflow(width, height, points))
        return FAIL_IN_FILE(input, "WIDTH times HEIGHT is more than any file holds");
    if (header->points.given && header->points.value != *points)
        return FAIL_IN_FILE(input, "POINTS is %" PRIu64 ", but WIDTH times HEIGHT is %" PRIu64,
                            header->points.value, *points);
    if (width > 1 && height > 1)
        cloud->width = (size_t)width;
    return PCELL_OK;
}

pcell_status pcd_read_header(struct input *input, pcell_cloud *cloud, uint64_t *points,
                             enum pcd_data *data)
{
    struct header header = {0};
    for (;;) {
        struct span rest;
        TRY(input_line(input, &rest));
        if (rest.length == 0)
            return FAIL_IN_FILE(input, "it is truncated: the header has no DATA line");
        const struct span keyword = span_next_word(&rest);
        if (span_is(keyword, "DATA")) {
            TRY(parse_data(input, span_trim(rest), data));
            TRY(settle_columns(input, &header, &cloud->columns));
            return settle_points(input, &header, cloud, points);
        }
        TRY(parse_line(input, &header, cloud, keyword, span_trim(rest)));
    }
}
