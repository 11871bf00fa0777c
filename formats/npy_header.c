#include "formats/npy_header.h"

#include "formats/formats.h"
#include "formats/text/number.h"

#include <string.h>

enum { MAGIC_BYTES = sizeof NPY_MAGIC - 1, VERSION_BYTES = 2, NEWEST_VERSION = 3 };

static const char *const type_codes[] = {
    [PCELL_FLOAT32] = "f4", [PCELL_FLOAT64] = "f8", [PCELL_INT8] = "i1",  [PCELL_UINT8] = "u1",
    [PCELL_INT16] = "i2",   [PCELL_UINT16] = "u2",  [PCELL_INT32] = "i4", [PCELL_UINT32] = "u4",
    [PCELL_INT64] = "i8",   [PCELL_UINT64] = "u8",
};

const char *npy_type_code(pcell_type type)
{
    return type_codes[type];
}

/* Takes `word` off `rest` if it comes next, after any blanks. */
static bool take(struct span *rest, const char *word)
{
    *rest = span_trim(*rest);
    if (!span_starts_with(*rest, word))
        return false;
    *rest = span_after(*rest, strlen(word));
    return true;
}

/* Takes all up to a closing mark, and then the mark. */
static bool take_until(struct span *rest, char mark, struct span *inside)
{
    const char *end = memchr(rest->start, mark, rest->length);
    if (!end)
        return false;
    *inside = (struct span){rest->start, (size_t)(end - rest->start)};
    *rest = span_after(*rest, inside->length + 1);
    return true;
}

static bool take_string(struct span *rest, struct span *text)
{
    if (take(rest, "'"))
        return take_until(rest, '\'', text);
    return take(rest, "\"") && take_until(rest, '"', text);
}

static pcell_status fail_malformed(const struct input *input, struct span rest)
{
    return FAIL_IN_FILE(input, "its .npy header is malformed at '%s'", span_excerpt(rest).text);
}

/* Letter case matters: U4 is text. */
static bool is_code(struct span text, const char *code)
{
    return text.length == strlen(code) && span_starts_with(text, code);
}

static bool parse_type(struct span code, struct npy_header *header)
{
    header->big_endian = HOST_IS_BIG_ENDIAN;
    if (take(&code, ">"))
        header->big_endian = true;
    else if (take(&code, "<"))
        header->big_endian = false;
    else if (!take(&code, "|"))
        take(&code, "=");

    header->is_float16 = is_code(code, "f2");
    if (header->is_float16)
        code = span_of(type_codes[PCELL_UINT16]);
    if (is_code(code, "b1"))
        code = span_of(type_codes[PCELL_UINT8]);
    for (size_t type = 0; type < sizeof type_codes / sizeof type_codes[0]; type++) {
        header->type = (pcell_type)type;
        if (is_code(code, type_codes[type]))
            return true;
    }
    return false;
}

static pcell_status take_type(const struct input *input, struct span *rest,
                              struct npy_header *header)
{
    struct span code;
    if (take(rest, "["))
        return FAIL_IN_FILE(input, "it is a structured array; save a plain one, such as "
                                   "numpy.lib.recfunctions.structured_to_unstructured() makes");
    if (!take_string(rest, &code))
        return fail_malformed(input, *rest);
    if (!parse_type(code, header))
        return FAIL_IN_FILE(input,
                            "its type '%s' is not supported; save integers, booleans or floats of "
                            "up to 64 bits",
                            span_excerpt(code).text);
    return PCELL_OK;
}

static pcell_status take_order(const struct input *input, struct span *rest,
                               struct npy_header *header)
{
    header->fortran_order = take(rest, "True");
    return header->fortran_order || take(rest, "False") ? PCELL_OK : fail_malformed(input, *rest);
}

/* Python 2 ends a long integer with L. */
static bool parse_extent(struct span text, uint64_t *extent)
{
    if (span_ends_with(text, "L"))
        text.length--;
    return number_parse_count(text, extent);
}

static pcell_status take_shape(const struct input *input, struct span *rest,
                               struct npy_header *header)
{
    struct span shape;
    if (!take(rest, "(") || !take_until(rest, ')', &shape))
        return fail_malformed(input, *rest);
    const size_t axes = span_count_cells(shape, ',');
    if (axes != 1 && axes != 2)
        return FAIL_IN_FILE(input, "its shape (%s) has %zu axes; reshape it to (rows, dimensions)",
                            span_excerpt(shape).text, axes);

    uint64_t extents[2] = {0, 1};
    struct span cell;
    for (size_t axis = 0; axis < axes && span_next_cell(&shape, ',', &cell); axis++) {
        if (!parse_extent(cell, &extents[axis]))
            return fail_malformed(input, cell);
    }
    header->rows = extents[0];
    header->columns = extents[1];
    return PCELL_OK;
}

static const struct {
    const char *name;
    pcell_status (*take_value)(const struct input *, struct span *, struct npy_header *);
} keys[] = {{"descr", take_type}, {"fortran_order", take_order}, {"shape", take_shape}};

enum { KEY_COUNT = sizeof keys / sizeof keys[0] };

static pcell_status take_entry(const struct input *input, struct span *rest,
                               struct npy_header *header, bool is_present[KEY_COUNT])
{
    struct span name;
    if (!take_string(rest, &name) || !take(rest, ":"))
        return fail_malformed(input, *rest);
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (span_is(name, keys[key].name)) {
            is_present[key] = true;
            return keys[key].take_value(input, rest, header);
        }
    }
    return fail_malformed(input, name);
}

static pcell_status parse_dictionary(const struct input *input, struct span rest,
                                     struct npy_header *header)
{
    bool is_present[KEY_COUNT] = {false};
    if (!take(&rest, "{"))
        return fail_malformed(input, rest);
    while (!take(&rest, "}")) {
        TRY(take_entry(input, &rest, header, is_present));
        take(&rest, ",");
    }
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (!is_present[key])
            return FAIL_IN_FILE(input, "its .npy header has no '%s'", keys[key].name);
    }
    return PCELL_OK;
}

/* Consumes all that comes before the dictionary. */
static pcell_status read_dictionary_length(struct input *input, size_t *length)
{
    struct span bytes;
    TRY(input_require(input, MAGIC_BYTES + VERSION_BYTES, &bytes));
    if (!span_starts_with(bytes, NPY_MAGIC))
        return FAIL_IN_FILE(input,
                            "it does not start as a .npy file does; write it with numpy.save()");
    const unsigned version = (unsigned char)bytes.start[MAGIC_BYTES];
    if (version < 1 || version > NEWEST_VERSION)
        return FAIL_IN_FILE(input, "version %u of .npy is not supported, only 1 to %d", version,
                            NEWEST_VERSION);
    input_consume(input, MAGIC_BYTES + VERSION_BYTES);

    const pcell_type length_type = version == 1 ? PCELL_UINT16 : PCELL_UINT32;
    TRY(input_require(input, pcell_type_bytes(length_type), &bytes));
    *length = (size_t)value_load(bytes.start, length_type, false);
    input_consume(input, pcell_type_bytes(length_type));
    return PCELL_OK;
}

pcell_status npy_header_read(struct input *input, struct npy_header *header)
{
    *header = (struct npy_header){0};
    size_t length = 0;
    struct span bytes;
    TRY(read_dictionary_length(input, &length));
    TRY(input_require(input, length, &bytes));
    TRY(parse_dictionary(input, (struct span){bytes.start, length}, header));
    input_consume(input, length);
    return PCELL_OK;
}
