#include "formats/npy/dtype.h"

#include "formats/columns.h"
#include "formats/npy/literal.h"
#include "formats/npy/strings.h"
#include "formats/text/number.h"
#include "formats/values.h"
#include "support/memory.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST_NESTING = 8 };

static const char *const type_codes[] = {
    [PCELL_FLOAT32] = "f4", [PCELL_FLOAT64] = "f8", [PCELL_INT8] = "i1",  [PCELL_UINT8] = "u1",
    [PCELL_INT16] = "i2",   [PCELL_UINT16] = "u2",  [PCELL_INT32] = "i4", [PCELL_UINT32] = "u4",
    [PCELL_INT64] = "i8",   [PCELL_UINT64] = "u8",
};

/* The names under which people keep three values together. */
static const struct {
    enum role role;
    const char *names;
} triples[] = {
    {ROLE_POSITION, "xyz XYZ pos position positions point points coords coordinates"},
    {ROLE_NORMAL, "normal normals"},
    {ROLE_COLOR, "rgb RGB color colors colour colours"},
};

struct parser {
    const struct input *input;
    struct span *rest;
    bool is_latin1;
    struct npy_dtype *dtype;
};

const char *npy_type_code(pcell_type type)
{
    return type_codes[type];
}

const struct npy_field *npy_dtype_find(const struct npy_dtype *dtype, const char *name)
{
    for (size_t i = 0; i < dtype->field_count; i++) {
        if (dtype->fields[i].is_number && span_is(span_of(dtype->fields[i].name), name))
            return &dtype->fields[i];
    }
    return NULL;
}

/* Letter case matters: U4 is text. */
static bool is_code(struct span text, const char *code)
{
    return span_equals(text, span_of(code));
}

/* Returns whether it is big-endian. */
static bool take_byte_order(struct span *code)
{
    if (literal_take(code, ">"))
        return true;
    if (literal_take(code, "<"))
        return false;
    if (!literal_take(code, "|"))
        literal_take(code, "=");
    return HOST_IS_BIG_ENDIAN;
}

/* A time or a duration, such as M8[ns], is a count of its unit. */
static bool parse_number_code(struct span code, struct npy_field *field)
{
    field->is_float16 = is_code(code, "f2");
    if (field->is_float16)
        code = span_of(type_codes[PCELL_UINT16]);
    if (is_code(code, "b1"))
        code = span_of(type_codes[PCELL_UINT8]);
    if (span_starts_with(code, "M8") || span_starts_with(code, "m8"))
        code = span_of(type_codes[PCELL_INT64]);
    for (size_t type = 0; type < sizeof type_codes / sizeof type_codes[0]; type++) {
        field->type = (pcell_type)type;
        if (is_code(code, type_codes[type]))
            return true;
    }
    return false;
}

/* Padding, text and the like have a letter and a size. An object has none, and is pickled. */
static bool parse_other_code(struct span code, struct npy_field *field)
{
    uint64_t size = 0;
    if (code.length < 2 || code.start[0] == 'O' || !number_parse_count(span_after(code, 1), &size))
        return false;
    field->type = PCELL_UINT8;
    field->count = size <= MOST_VALUES_PER_ROW ? (size_t)size : MOST_VALUES_PER_ROW + 1;
    if (code.start[0] == 'S')
        field->text = NPY_BYTE_STRING;
    if (code.start[0] == 'U') {
        field->text = NPY_UNICODE_STRING;
        field->count *= BYTES_PER_UNICODE_LETTER;
    }
    return true;
}

static pcell_status take_code(const struct parser *parser, struct npy_field *field)
{
    struct span whole;
    if (!literal_take_string(parser->rest, &whole))
        return fail_malformed(parser->input, *parser->rest);
    struct span code = whole;
    field->big_endian = take_byte_order(&code);
    field->count = 1;
    field->is_number = parse_number_code(code, field);
    if (field->is_number || (parser->dtype->is_structured && parse_other_code(code, field)))
        return PCELL_OK;
    return FAIL_IN_FILE(parser->input,
                        "its type '%s' is not supported; save integers, booleans or floats of up "
                        "to 64 bits",
                        span_excerpt(whole).text);
}

static pcell_status fail_too_wide(const struct parser *parser)
{
    return FAIL_IN_FILE(parser->input, "a record has more than %d values", MOST_VALUES_PER_ROW);
}

static pcell_status add_field(const struct parser *parser, struct npy_field field)
{
    struct npy_dtype *dtype = parser->dtype;
    if (field.count == 0)
        return PCELL_OK;
    if (field.count > MOST_VALUES_PER_ROW - dtype->values)
        return fail_too_wide(parser);
    struct npy_field *fields = memory_resize(dtype->fields, dtype->field_count + 1, sizeof *fields);
    if (!fields)
        return PCELL_ERROR_MEMORY;
    field.offset = dtype->bytes;
    dtype->fields = fields;
    dtype->fields[dtype->field_count++] = field;
    dtype->values += field.count;
    dtype->bytes += field.count * pcell_type_bytes(field.type);
    return PCELL_OK;
}

/* The role that a group of this name plays, unless other fields have taken it. */
static enum role role_of_group(const struct npy_dtype *dtype, const char *name)
{
    for (size_t i = 0; i < sizeof triples / sizeof triples[0]; i++) {
        if (span_is_among(span_of(name), triples[i].names) &&
            !npy_dtype_find(dtype, role_name(triples[i].role, 0)))
            return triples[i].role;
    }
    return ROLE_NONE;
}

static pcell_status add_field_or_triple(const struct parser *parser, struct npy_field field)
{
    const bool is_triple = field.is_number && field.count == 3;
    const enum role role = is_triple ? role_of_group(parser->dtype, field.name) : ROLE_NONE;
    if (role == ROLE_NONE)
        return add_field(parser, field);
    field.count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        snprintf(field.name, sizeof field.name, "%s", role_name(role, axis));
        TRY(add_field(parser, field));
    }
    return PCELL_OK;
}

/* Undoes the escapes of quotes and backslashes. The others stay as Python prints them. */
static void append_name(char name[NPY_NAME_BYTES], struct span text, bool is_latin1)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < text.length && length + 2 < NPY_NAME_BYTES; i++) {
        if (text.start[i] == '\\' && i + 1 < text.length && strchr("\\'\"", text.start[i + 1]))
            i++;
        unsigned char letter = (unsigned char)text.start[i];
        if (is_latin1 && letter >= 0x80) {
            name[length++] = (char)(0xC0 | letter >> 6);
            letter = 0x80 | (letter & 0x3F);
        }
        name[length++] = (char)letter;
    }
    name[length] = '\0';
}

/* A name may come in a pair, after a title. */
static pcell_status take_name(const struct parser *parser, const char *group,
                              struct npy_field *field)
{
    struct span *rest = parser->rest;
    struct span text;
    const bool has_title = literal_take(rest, "(");
    if (has_title && !(literal_take_string(rest, &text) && literal_take(rest, ",")))
        return fail_malformed(parser->input, *rest);
    if (!literal_take_string(rest, &text) || (has_title && !literal_take(rest, ")")))
        return fail_malformed(parser->input, *rest);
    if (group[0] && text.length > 0)
        snprintf(field->name, sizeof field->name, "%.*s_", NPY_NAME_BYTES / 2, group);
    append_name(field->name, text, parser->is_latin1);
    return PCELL_OK;
}

/* Takes what follows a field's type: the shape of a sub-array, if it is one, and a bracket. */
static pcell_status take_repeats(const struct parser *parser, size_t *repeats)
{
    struct npy_shape shape = {0};
    if (literal_take(parser->rest, ","))
        TRY(literal_take_shape(parser->input, parser->rest, &shape));
    if (shape.axes > MOST_AXES || !literal_take(parser->rest, ")"))
        return fail_malformed(parser->input, *parser->rest);
    *repeats = 1;
    for (size_t axis = 0; axis < shape.axes; axis++) {
        if (shape.extents[axis] > MOST_VALUES_PER_ROW ||
            *repeats * shape.extents[axis] > MOST_VALUES_PER_ROW)
            return fail_too_wide(parser);
        *repeats *= (size_t)shape.extents[axis];
    }
    return PCELL_OK;
}

/* For a sub-array of records, whose first one starts at the field `first`. */
static pcell_status repeat_fields(const struct parser *parser, size_t first, size_t repeats)
{
    const size_t end = parser->dtype->field_count;
    if (repeats == 0)
        return FAIL_IN_FILE(parser->input, "a sub-array of no records is not supported");
    for (size_t repeat = 1; repeat < repeats; repeat++) {
        for (size_t i = first; i < end; i++) {
            struct npy_field copy = parser->dtype->fields[i];
            const size_t length = strlen(copy.name);
            if (length > 0)
                snprintf(copy.name + length, sizeof copy.name - length, "_%zu", repeat);
            TRY(add_field(parser, copy));
        }
    }
    return PCELL_OK;
}

static pcell_status take_fields(const struct parser *parser, const char *group, unsigned depth);

/* The parts of a position or a colour keep their own names, and normal_x needs its group's. */
static pcell_status take_nested(const struct parser *parser, const char *name, unsigned depth)
{
    const enum role role = role_of_group(parser->dtype, name);
    const char *group = name;
    if (role != ROLE_NONE)
        group = role == ROLE_NORMAL ? "normal" : "";
    const size_t first = parser->dtype->field_count;
    size_t repeats = 1;
    TRY(take_fields(parser, group, depth + 1));
    TRY(take_repeats(parser, &repeats));
    return repeat_fields(parser, first, repeats);
}

/* Takes (name, type) or (name, type, shape). */
static pcell_status take_field(const struct parser *parser, const char *group, unsigned depth)
{
    struct npy_field field = {0};
    if (!literal_take(parser->rest, "("))
        return fail_malformed(parser->input, *parser->rest);
    TRY(take_name(parser, group, &field));
    if (!literal_take(parser->rest, ","))
        return fail_malformed(parser->input, *parser->rest);
    if (literal_take(parser->rest, "["))
        return take_nested(parser, field.name, depth);

    size_t repeats = 1;
    TRY(take_code(parser, &field));
    TRY(take_repeats(parser, &repeats));
    field.count *= repeats;
    if (repeats > 1)
        field.text = NPY_NO_TEXT; /* A cloud holds one text to a field. */
    return add_field_or_triple(parser, field);
}

/* Takes a list, after its opening bracket. */
static pcell_status take_fields(const struct parser *parser, const char *group, unsigned depth)
{
    if (depth > DEEPEST_NESTING)
        return FAIL_IN_FILE(parser->input, "its records are nested more than %d deep",
                            DEEPEST_NESTING);
    while (!literal_take(parser->rest, "]")) {
        TRY(take_field(parser, group, depth));
        literal_take(parser->rest, ",");
    }
    return PCELL_OK;
}

pcell_status npy_dtype_take(const struct input *input, struct span *rest, bool is_latin1,
                            struct npy_dtype *dtype)
{
    const struct parser parser = {input, rest, is_latin1, dtype};
    dtype->is_structured = literal_take(rest, "[");
    if (dtype->is_structured) {
        TRY(take_fields(&parser, "", 1));
        return dtype->field_count > 0 ? PCELL_OK : FAIL_IN_FILE(input, "its records are empty");
    }
    struct npy_field field = {0};
    TRY(take_code(&parser, &field));
    return add_field(&parser, field);
}
