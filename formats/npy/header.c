#include "formats/npy/header.h"

#include "formats/formats.h"
#include "support/memory.h"

#include <inttypes.h>

enum {
    MAGIC_BYTES = sizeof NPY_MAGIC - 1,
    VERSION_BYTES = 2,
    UTF8_VERSION = 3, /* The earlier ones are in Latin-1. */
    NEWEST_VERSION = 3,
    LONGEST_DICTIONARY = 1 << 20
};

static pcell_status take_type(const struct input *input, struct span *rest,
                              struct npy_header *header)
{
    return npy_dtype_take(input, rest, header->version < UTF8_VERSION, &header->dtype);
}

static pcell_status take_order(const struct input *input, struct span *rest,
                               struct npy_header *header)
{
    header->fortran_order = literal_take(rest, "True");
    if (header->fortran_order || literal_take(rest, "False"))
        return PCELL_OK;
    return fail_malformed(input, *rest);
}

static pcell_status take_shape(const struct input *input, struct span *rest,
                               struct npy_header *header)
{
    return literal_take_shape(input, rest, &header->shape);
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
    if (!literal_take_string(rest, &name) || !literal_take(rest, ":"))
        return fail_malformed(input, *rest);
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (span_is(name, keys[key].name) && !is_present[key]) {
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
    if (!literal_take(&rest, "{"))
        return fail_malformed(input, rest);
    while (!literal_take(&rest, "}")) {
        TRY(take_entry(input, &rest, header, is_present));
        literal_take(&rest, ",");
    }
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (!is_present[key])
            return FAIL_IN_FILE(input, "its .npy header has no '%s'", keys[key].name);
    }
    return PCELL_OK;
}

/* Consumes all that comes before the dictionary. */
static pcell_status read_dictionary_length(struct input *input, struct npy_header *header,
                                           size_t *length)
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
    header->version = version;
    input_consume(input, MAGIC_BYTES + VERSION_BYTES);

    const pcell_type length_type = version == 1 ? PCELL_UINT16 : PCELL_UINT32;
    TRY(input_require(input, pcell_type_bytes(length_type), &bytes));
    *length = (size_t)value_load(bytes.start, length_type, false);
    input_consume(input, pcell_type_bytes(length_type));
    return PCELL_OK;
}

static pcell_status check_axes(const struct input *input, bool may_be_image,
                               struct npy_header *header)
{
    const bool is_structured = header->dtype.is_structured;
    const size_t table_axes = is_structured ? 1 : 2;
    const size_t axes = header->shape.axes;
    header->is_image = may_be_image && !header->fortran_order && axes == table_axes + 1;
    if (header->is_image || (axes >= 1 && axes <= table_axes))
        return PCELL_OK;
    return FAIL_IN_FILE(input, "its shape (%s) has %zu axes; reshape it to %s",
                        header->shape.text.text, axes,
                        is_structured ? "(rows,)" : "(rows, dimensions)");
}

static pcell_status settle_table(struct input *input, struct npy_header *header)
{
    const struct npy_shape *shape = &header->shape;
    const size_t row_axes = header->is_image ? 2 : 1;
    const uint64_t columns = shape->axes > row_axes ? shape->extents[row_axes] : 1;
    const uint64_t width = header->is_image ? shape->extents[1] : 1;
    size_t row_bytes = 0;
    size_t bytes = 0;
    if (__builtin_mul_overflow(shape->extents[0], width, &header->rows) ||
        header->rows > PTRDIFF_MAX ||
        __builtin_mul_overflow(columns, header->dtype.bytes, &row_bytes) ||
        __builtin_mul_overflow(header->rows, row_bytes, &bytes))
        return FAIL_IN_FILE(input, "the shape (%s) is more than any file holds", shape->text.text);
    header->columns = (size_t)columns;
    header->wanted = input_take_part(input, header->rows);
    if (bytes > input_bytes_left(input))
        return FAIL_IN_FILE(
            input, "it is truncated: the shape (%s) takes %zu bytes, but only %" PRIu64 " are left",
            shape->text.text, bytes, input_bytes_left(input));
    return PCELL_OK;
}

pcell_status npy_header_read(struct input *input, bool may_be_image, struct npy_header *header)
{
    *header = (struct npy_header){0};
    size_t length = 0;
    struct span bytes;
    TRY(read_dictionary_length(input, header, &length));
    if (length > LONGEST_DICTIONARY)
        return FAIL_IN_FILE(input, "its .npy header claims %zu bytes, but at most %d are read",
                            length, LONGEST_DICTIONARY);
    TRY(input_require(input, length, &bytes));
    TRY(parse_dictionary(input, (struct span){bytes.start, length}, header));
    input_consume(input, length);
    TRY(check_axes(input, may_be_image, header));
    return settle_table(input, header);
}

void npy_header_free(struct npy_header *header)
{
    memory_free(header->dtype.fields);
}
