#include "formats/writing/fields.h"

#include "formats/text/names.h"
#include "formats/text_pool.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_FIELDS_PER_VALUE = 4 }; /* A packed colour. */

/* Our own reader ignores letter case. */
static bool is_taken(const struct fields *fields, const char *name)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (span_is(span_of(fields->items[i].name), name))
            return true;
    }
    return false;
}

static void make_name(const struct fields *fields, char name[NAME_BYTES], const char *stem,
                      const char *suffix)
{
    name_copy(name, stem, fields->dialect->naming);
    size_t length = strlen(name);
    length += (size_t)snprintf(name + length, NAME_BYTES - length, "%s", suffix);
    for (size_t number = fields->count + 1; is_taken(fields, name); number++)
        snprintf(name + length, NAME_BYTES - length, "_%zu", number);
}

static void add(struct fields *fields, struct field field, const char *stem, const char *suffix)
{
    make_name(fields, field.name, stem, suffix);
    fields->items[fields->count++] = field;
    fields->row_bytes += field_bytes(&field);
    fields->row_values += field.count;
}

static void add_triple(struct fields *fields, enum role role, enum field_source source,
                       pcell_type type)
{
    const bool is_pcl_normal = role == ROLE_NORMAL && fields->dialect->has_pcl_fields;
    for (size_t axis = 0; axis < 3; axis++) {
        const struct field part = {.type = type, .count = 1, .source = source, .axis = axis};
        if (is_pcl_normal)
            add(fields, part, "normal_", role_name(ROLE_POSITION, axis));
        else
            add(fields, part, role_name(role, axis), "");
    }
}

static struct field field_of(const struct column *column)
{
    return (struct field){.type = column->type,
                          .count = column->count,
                          .source = FROM_RECORD,
                          .offset = column->offset,
                          .stored_type = column->stored_type,
                          .texts = column->texts};
}

/* Some of a stored value's bytes, as an integer of `type`. */
static struct field piece_of(struct field whole, pcell_type type, size_t offset)
{
    whole.offset += offset;
    whole.type = type;
    whole.stored_type = type;
    return whole;
}

struct long_integers {
    const struct field *field;
    bool are_exact_in_double;
};

static pcell_status inspect_long_integers(void *context, const struct export_batch *batch)
{
    struct long_integers *integers = context;
    const struct field *field = integers->field;
    for (size_t row = 0; row < batch->count; row++) {
        const char *value = batch->records + row * batch->stride + field->offset;
        if (fabs(value_load(value, field->stored_type, HOST_IS_BIG_ENDIAN)) >= 0x1p53)
            integers->are_exact_in_double = false;
    }
    return PCELL_OK;
}

/* It becomes a double where that loses nothing, and otherwise two halves. */
static pcell_status add_long_integer(struct fields *fields, struct field value, const char *name)
{
    struct long_integers integers = {&value, true};
    TRY(export_visit(fields->job, inspect_long_integers, &integers));
    if (integers.are_exact_in_double) {
        value.type = PCELL_FLOAT64;
        add(fields, value, name, "");
        return PCELL_OK;
    }
    const pcell_type high_type = value.type == PCELL_INT64 ? PCELL_INT32 : PCELL_UINT32;
    const size_t high_offset = HOST_IS_BIG_ENDIAN ? 0 : sizeof(uint32_t);
    add(fields, piece_of(value, high_type, high_offset), name, "_high");
    add(fields, piece_of(value, PCELL_UINT32, sizeof(uint32_t) - high_offset), name, "_low");
    return PCELL_OK;
}

static pcell_status add_field(struct fields *fields, struct field field, const char *name)
{
    const bool is_long = field.type == PCELL_INT64 || field.type == PCELL_UINT64;
    if (is_long && !fields->dialect->has_long_integers)
        return add_long_integer(fields, field, name);
    add(fields, field, name, "");
    return PCELL_OK;
}

static pcell_status add_each_value(struct fields *fields, const struct column *column)
{
    struct field value = field_of(column);
    value.count = 1;
    for (size_t i = 0; i < column->count; i++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%.*s_%zu", LONGEST_NAME / 2, column->name, i);
        TRY(add_field(fields, value, name));
        value.offset += pcell_type_bytes(column->stored_type);
    }
    return PCELL_OK;
}

static const struct column *find_role(const struct fields *fields, enum role role, size_t axis)
{
    return columns_find(&fields->job->cloud->columns, role, axis);
}

static bool has_byte_channels(const struct fields *fields)
{
    for (size_t axis = 0; axis < 3; axis++) {
        if (find_role(fields, ROLE_COLOR, axis)->type != PCELL_UINT8)
            return false;
    }
    return true;
}

/* Its bytes were put in order when it was read. */
static void add_packed_color(struct fields *fields, const struct column *column)
{
    struct field packed = field_of(column);
    const bool has_alpha = span_is(span_of(column->name), "rgba");
    if (fields->dialect->has_pcl_fields) {
        packed.source = FROM_PACKED_RECORD;
        packed.type = PCELL_UINT32;
        add(fields, packed, has_alpha ? "rgba" : "rgb", "");
        return;
    }
    /* Separate channels have the first claim to the plain names. */
    const char *stem = find_role(fields, ROLE_COLOR, 0) ? "packed_" : "";
    for (size_t axis = 0; axis < 3; axis++)
        add(fields, piece_of(packed, PCELL_UINT8, axis), stem, role_name(ROLE_COLOR, axis));
    if (has_alpha)
        add(fields, piece_of(packed, PCELL_UINT8, 3), stem, "alpha");
}

/* PCL sees only a packed colour. Channels that are finer than its bytes are kept beside it. */
static pcell_status add_channel(struct fields *fields, const struct column *column)
{
    if (fields->dialect->has_pcl_fields && !find_role(fields, ROLE_PACKED_COLOR, 0)) {
        const struct field packed = {.type = PCELL_UINT32, .count = 1, .source = FROM_PACKED_VIEW};
        if (column->axis == 0)
            add(fields, packed, "rgb", "");
        if (has_byte_channels(fields))
            return PCELL_OK;
    }
    return add_field(fields, field_of(column), role_name(ROLE_COLOR, column->axis));
}

static pcell_status add_attribute(struct fields *fields, const struct column *column)
{
    if (column->role == ROLE_PACKED_COLOR) {
        add_packed_color(fields, column);
        return PCELL_OK;
    }
    if (column->role == ROLE_COLOR)
        return add_channel(fields, column);
    if (column->count > 1 && !fields->dialect->has_arrays)
        return add_each_value(fields, column);
    return add_field(fields, field_of(column), column->name);
}

/* Every row takes the room of the longest text, and our own reader limits a record's size. */
static bool add_string(struct fields *fields, const struct column *column)
{
    struct field string = field_of(column);
    string.source = FROM_TEXT_AS_LETTERS;
    string.type = PCELL_UINT32;
    string.count = MAX(column->texts->longest, 1);
    const size_t string_bytes = fields->string_bytes + field_bytes(&string);
    if (string_bytes + columns_row_values(&fields->job->cloud->columns) > MOST_VALUES_PER_ROW)
        return false;
    fields->string_bytes = string_bytes;
    add(fields, string, column->name, "");
    return true;
}

static void add_text(struct fields *fields, const struct column *column)
{
    const enum text_form form = fields->dialect->text_form;
    if (form == TEXT_AS_CELLS)
        add(fields, field_of(column), column->name, "");
    else if (form == TEXT_LEFT_OUT || !add_string(fields, column))
        export_note_text_left_out(fields->job, column);
}

/* What the reader of text makes of a name when it looks for positions, normals and colours. */
static struct span bare_name(const struct field *field)
{
    return name_without_unit(span_trim(span_of(field->name)));
}

static size_t count_bare_names(const struct fields *fields, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < fields->count; i++)
        count += span_is(bare_name(&fields->items[i]), name);
    return count;
}

/* A header declares no types, so text named "red" would be refused as a bad colour. And "x[0]"
 * would be a second x. */
static bool would_claim_role(const struct fields *fields, const struct field *field)
{
    const struct span name = bare_name(field);
    const char *const *names = role_names_with(name);
    if (!names)
        return false;
    bool is_complete = true;
    bool has_rival = false;
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t uses = count_bare_names(fields, names[axis]);
        is_complete &= uses > 0;
        has_rival |= uses > 1 && span_is(name, names[axis]);
    }
    return is_complete && (field->texts || (has_rival && name.length < strlen(field->name)));
}

/* The mark goes in front, since the reader drops whatever follows a bracket. */
static void mark_false_claims(struct fields *fields)
{
    for (struct field *field = fields->items; field < fields->items + fields->count; field++) {
        if (!would_claim_role(fields, field))
            continue;
        char stem[NAME_BYTES + 1];
        char name[NAME_BYTES];
        snprintf(stem, sizeof stem, "_%s", field->name);
        make_name(fields, name, stem, "");
        memcpy(field->name, name, sizeof name);
    }
}

static pcell_status add_everything(struct fields *fields)
{
    const struct columns *columns = &fields->job->cloud->columns;
    if (fields->job->has_normals)
        add_triple(fields, ROLE_NORMAL, FROM_NORMAL, fields->job->normal_type);
    for (size_t i = 0; i < columns->count; i++) {
        if (column_is_attribute(&columns->items[i]))
            TRY(add_attribute(fields, &columns->items[i]));
        else if (columns->items[i].kind == COLUMN_TEXT)
            add_text(fields, &columns->items[i]);
    }
    if (fields->dialect->text_form == TEXT_AS_CELLS)
        mark_false_claims(fields);
    return PCELL_OK;
}

static void add_intensity_and_color(struct fields *fields)
{
    const struct export_job *job = fields->job;
    const struct columns *columns = &job->cloud->columns;
    const struct column *intensity = columns_find_intensity(columns);
    if (intensity)
        add(fields, field_of(intensity), "intensity", "");
    if (pcell_cloud_has_color(job->cloud))
        add_triple(fields, ROLE_COLOR, FROM_COLOR_VIEW, PCELL_UINT8);

    if (job->has_normals)
        export_note_left_out(job, "the normals");
    if (find_role(fields, ROLE_COLOR, 0) && !has_byte_channels(fields))
        export_note_left_out(job, "the colours' detail beyond 8 bits");
    for (const struct column *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (column->role == ROLE_PACKED_COLOR && span_is(span_of(column->name), "rgba"))
            export_note_left_out(job, "the colours' alpha");
        if (column_is_attribute(column) && column->role == ROLE_NONE && column != intensity)
            export_note_left_out(job, "the field '%s'", span_excerpt(span_of(column->name)).text);
        if (column->kind == COLUMN_TEXT)
            export_note_text_left_out(job, column);
    }
}

static void note_other_losses(const struct fields *fields)
{
    const struct export_job *job = fields->job;
    const pcell_cloud *cloud = job->cloud;
    if (cloud->coordinate_system[0])
        export_note_left_out(job, "the coordinate system (%s)", cloud->coordinate_system);
    if (cloud->las)
        export_note_left_out(job, "the LAS header and its records");
    if (cloud->width != fields->width)
        export_note_left_out(job, "the %zu x %zu grid", cloud->width, cloud->count / cloud->width);
}

pcell_status fields_describe(struct fields *fields, const struct export_job *job,
                             const struct dialect *dialect)
{
    const size_t most = MOST_FIELDS_PER_VALUE * columns_row_values(&job->cloud->columns);
    *fields = (struct fields){.job = job, .dialect = dialect};
    fields->items = memory_zeroed(most, sizeof *fields->items);
    if (!fields->items)
        return PCELL_ERROR_MEMORY;

    if (dialect->has_grid && job->count == job->cloud->count)
        fields->width = job->cloud->width;
    note_other_losses(fields);
    add_triple(fields, ROLE_POSITION, FROM_POSITION, job->position_type);
    if (!dialect->is_intensity_and_color)
        return add_everything(fields);
    add_intensity_and_color(fields);
    return PCELL_OK;
}

void fields_free(struct fields *fields)
{
    memory_free(fields->items);
}
