#include "host/vectors.h"

#include "support/error.h"

/* Up to here, differences cost little more than dot products, and rule out more. */
enum { MOST_DIRECT_DIMENSIONS = 8 };

static const char *type_name(pcell_type type)
{
    static const char *const names[] = {"float32", "float64", "int8",   "uint8", "int16",
                                        "uint16",  "int32",   "uint32", "int64", "uint64"};
    return pcell_type_bytes(type) ? names[type] : "an unknown type";
}

static bool is_floating(pcell_type type)
{
    return type == PCELL_FLOAT32 || type == PCELL_FLOAT64;
}

static pcell_status check_shape(pcell_vectors vectors, const char *name)
{
    if (!is_floating(vectors.type) && vectors.type != PCELL_UINT8 && vectors.type != PCELL_UINT32)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "%s: vectors must be float32, float64, uint8 or uint32, not %s", name,
                    type_name(vectors.type));
    if (vectors.dimensions == 0 || vectors.dimensions > MOST_DIMENSIONS)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: vectors must have 1 to %d dimensions, not %zu", name,
                    MOST_DIMENSIONS, vectors.dimensions);
    if (vectors.count > MOST_VECTORS)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: %zu rows are more than the limit of %d", name,
                    vectors.count, MOST_VECTORS);
    return PCELL_OK;
}

pcell_status vectors_check(pcell_vectors *vectors, const char *name)
{
    TRY(check_shape(*vectors, name));
    if (vectors->memory != PCELL_MEMORY_HOST)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: the vectors must be in host memory", name);
    if (!vectors->data && vectors->count > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: %zu rows, but the data pointer is NULL", name,
                    vectors->count);
    const size_t bytes = vectors_row_bytes(*vectors);
    vectors->stride = vectors->stride ? vectors->stride : bytes;
    if (vectors->stride < bytes || vectors->count > PTRDIFF_MAX / vectors->stride)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: %zu rows of %zu bytes cannot have a stride of %zu",
                    name, vectors->count, bytes, vectors->stride);
    return PCELL_OK;
}

pcell_status vectors_check_part_range(pcell_lease *lease, pcell_vectors part, size_t first_row,
                                      const char *name)
{
    size_t bad_row = part.count;
    if (is_floating(part.type))
        TRY(run_inspect(lease, part, &bad_row));
    if (bad_row < part.count)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: out of range: row %zu has a number beyond 1e15",
                    name, first_row + bad_row);
    return PCELL_OK;
}

pcell_status vectors_check_range(pcell_lease *lease, pcell_vectors vectors, const char *name)
{
    return vectors_check_part_range(lease, vectors, 0, name);
}

pcell_status vectors_check_alike(pcell_vectors a, const char *a_name, pcell_vectors b,
                                 const char *b_name)
{
    if (a.dimensions != b.dimensions)
        return FAIL(PCELL_ERROR_ARGUMENT, "the dimensions differ: %zu in %s, and %zu in %s",
                    a.dimensions, a_name, b.dimensions, b_name);
    if (a.type != b.type)
        return FAIL(PCELL_ERROR_ARGUMENT, "the types differ: %s in %s, and %s in %s",
                    type_name(a.type), a_name, type_name(b.type), b_name);
    return PCELL_OK;
}

static enum element element_of(pcell_type type)
{
    if (is_floating(type))
        return type == PCELL_FLOAT32 ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    return type == PCELL_UINT8 ? ELEMENT_BYTE : ELEMENT_WORD;
}

struct space vectors_space(pcell_vectors vectors, enum measure measure)
{
    if (measure == MEASURE_HAMMING)
        return (struct space){ELEMENT_BYTE, measure, FILTER_BITS,
                              (uint32_t)vectors_row_bytes(vectors)};
    struct space space = {element_of(vectors.type), measure, FILTER_DIRECT,
                          (uint32_t)vectors.dimensions};
    if (measure == MEASURE_L2 && vectors.dimensions > MOST_DIRECT_DIMENSIONS)
        space.filter = FILTER_DOT;
    else if (measure == MEASURE_L1 && space.element == ELEMENT_BYTE)
        space.filter = FILTER_BYTE_GAPS;
    return space;
}

void vectors_copy(pcell_vectors vectors, char *rows, size_t stride)
{
    const size_t bytes = vectors_row_bytes(vectors);
    if (vectors.count > 0 && vectors.stride == bytes && stride == bytes) {
        memcpy(rows, vectors.data, vectors.count * bytes);
        return;
    }
    for (size_t row = 0; row < vectors.count; row++, rows += stride) {
        memcpy(rows, (const char *)vectors.data + row * vectors.stride, bytes);
        memset(rows + bytes, 0, stride - bytes);
    }
}
