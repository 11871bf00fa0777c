#include "formats/las/extra_bytes.h"

#include "formats/las/fields.h"
#include "formats/values.h"

#include <math.h>
#include <stdio.h>

enum descriptor_item {
    AT_TYPE = 2,
    AT_OPTIONS = 3,
    AT_NAME = 4,
    AT_SCALES = 112,
    AT_OFFSETS = 136
};

enum option { HAS_LOWEST = 2, HAS_HIGHEST = 4, HAS_SCALE = 8, HAS_OFFSET = 16 };

/* The codes 1 to 10 are these, 11 to 20 pairs of them, and 21 to 30 triples. The code 0 stands for
 * as many plain bytes as the options say. */
static const pcell_type types[] = {PCELL_UINT8,   PCELL_INT8,   PCELL_UINT16, PCELL_INT16,
                                   PCELL_UINT32,  PCELL_INT32,  PCELL_UINT64, PCELL_INT64,
                                   PCELL_FLOAT32, PCELL_FLOAT64};

enum { TYPE_COUNT = sizeof types / sizeof types[0], LAST_CODE = 3 * TYPE_COUNT };

struct span las_extra_name(const char *descriptor)
{
    return (struct span){descriptor + AT_NAME, strnlen(descriptor + AT_NAME, LAS_TEXT_BYTES)};
}

static struct packing declared_packing(const char *descriptor, pcell_type type, size_t element,
                                       size_t position)
{
    const unsigned options = descriptor[AT_TYPE] ? (uint8_t)descriptor[AT_OPTIONS] : 0;
    const size_t skip = element * sizeof(double);
    const double scale = options & HAS_SCALE ? las_double(descriptor + AT_SCALES + skip) : 1;
    const double shift = options & HAS_OFFSET ? las_double(descriptor + AT_OFFSETS + skip) : 0;
    if (!isnormal(scale) || (scale == 1 && shift == 0))
        return (struct packing){.type = type, .position = position};
    return (struct packing){.type = type, .position = position, .scale = scale, .shift = shift};
}

/* Whether every scaled value's double leads back to the same bits. */
static bool is_reversible(struct packing packing)
{
    return !type_is_float(packing.type) && pcell_type_bytes(packing.type) <= sizeof(int32_t) &&
           isfinite(packing.scale * 0x1p49) && fabs(packing.shift / packing.scale) < 0x1p48;
}

static pcell_status add_column(struct columns *columns, struct span name, struct packing packing,
                               size_t count)
{
    /* The stored numbers are kept then, under a name that does not pass them off as the values. */
    char unscaled[3 * LAS_TEXT_BYTES];
    if (packing.scale != 0 && !is_reversible(packing)) {
        snprintf(unscaled, sizeof unscaled, "%.*s_unscaled", (int)name.length, name.start);
        name = span_of(unscaled);
        packing.scale = packing.shift = 0;
    }
    TRY(columns_add(columns, name, packing.scale != 0 ? PCELL_FLOAT64 : packing.type));
    columns_last(columns)->packing = packing;
    columns_last(columns)->count = count;
    return PCELL_OK;
}

static bool share_their_scale(const char *descriptor, pcell_type type, size_t count)
{
    const struct packing first = declared_packing(descriptor, type, 0, 0);
    for (size_t i = 1; i < count && descriptor[AT_TYPE]; i++) {
        const struct packing other = declared_packing(descriptor, type, i, 0);
        if (other.scale != first.scale || other.shift != first.shift)
            return false;
    }
    return true;
}

static pcell_status add_described(struct columns *columns, const char *descriptor, pcell_type type,
                                  size_t count, size_t position)
{
    const struct span name = las_extra_name(descriptor);
    if (share_their_scale(descriptor, type, count))
        return add_column(columns, name, declared_packing(descriptor, type, 0, position), count);
    for (size_t i = 0; i < count; i++) {
        char numbered[2 * LAS_TEXT_BYTES];
        snprintf(numbered, sizeof numbered, "%.*s_%zu", (int)name.length, name.start, i);
        const size_t at = position + i * pcell_type_bytes(type);
        TRY(add_column(columns, span_of(numbered), declared_packing(descriptor, type, i, at), 1));
    }
    return PCELL_OK;
}

/* Tools that strip extra bytes often leave their record behind, and a later version of LAS may add
 * types. So whatever a descriptor cannot account for is kept as plain bytes. */
pcell_status las_add_extra_columns(const struct source *source, const struct las_file *file,
                                   struct columns *columns)
{
    size_t position = las_layout_of(file->point_format).bytes;
    struct span rest = las_find_data(file, LAS_RECORD_EXTRA_BYTES);
    for (; rest.length >= LAS_DESCRIPTOR_BYTES; rest = span_after(rest, LAS_DESCRIPTOR_BYTES)) {
        const size_t code = (uint8_t)rest.start[AT_TYPE];
        const pcell_type type = code > 0 ? types[(code - 1) % TYPE_COUNT] : PCELL_UINT8;
        const size_t count =
            code > 0 ? (code - 1) / TYPE_COUNT + 1 : (uint8_t)rest.start[AT_OPTIONS];
        const size_t bytes = count * pcell_type_bytes(type);
        if (code > LAST_CODE || bytes > file->row_bytes - position ||
            columns->count > MOST_VALUES_PER_ROW)
            break;
        if (count > 0)
            TRY(add_described(columns, rest.start, type, count, position));
        position += bytes;
    }
    if (position < file->row_bytes) {
        const struct packing plain = {.type = PCELL_UINT8, .position = position};
        TRY(add_column(columns, span_of("ExtraBytes"), plain, file->row_bytes - position));
    }
    if (columns_row_values(columns) > MOST_VALUES_PER_ROW)
        return FAIL_IN_SOURCE(source, "a point has more than %d values", MOST_VALUES_PER_ROW);
    return PCELL_OK;
}

void las_describe_extra(char *descriptor, const char *name, pcell_type type)
{
    size_t index = 0;
    while (types[index] != type)
        index++;
    descriptor[AT_TYPE] = (char)(index + 1);
    las_put_text(descriptor + AT_NAME, name, LAS_TEXT_BYTES);
}

void las_forget_extra_range(char *descriptor)
{
    if (descriptor[AT_TYPE])
        descriptor[AT_OPTIONS] = (char)(descriptor[AT_OPTIONS] & ~(HAS_LOWEST | HAS_HIGHEST));
}
