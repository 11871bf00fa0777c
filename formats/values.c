#include "formats/values.h"

#include "formats/text/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Every member starts at the first byte, so a copy of a type's size reaches its member. */
union value {
    float float32;
    double float64;
    int8_t int8;
    uint8_t uint8;
    int16_t int16;
    uint16_t uint16;
    int32_t int32;
    uint32_t uint32;
    int64_t int64;
    uint64_t uint64;
};

static const struct {
    const char *name;
    double lowest; /* An integer type holds the whole numbers from `lowest` to below `limit`. */
    double limit;
} types[] = {
    [PCELL_FLOAT32] = {"float32", 0, 0},        [PCELL_FLOAT64] = {"float64", 0, 0},
    [PCELL_INT8] = {"int8", -0x1p7, 0x1p7},     [PCELL_UINT8] = {"uint8", 0, 0x1p8},
    [PCELL_INT16] = {"int16", -0x1p15, 0x1p15}, [PCELL_UINT16] = {"uint16", 0, 0x1p16},
    [PCELL_INT32] = {"int32", -0x1p31, 0x1p31}, [PCELL_UINT32] = {"uint32", 0, 0x1p32},
    [PCELL_INT64] = {"int64", -0x1p63, 0x1p63}, [PCELL_UINT64] = {"uint64", 0, 0x1p64},
};

const char *type_name(pcell_type type)
{
    return types[type].name;
}

/* A constant size turns the copy into one move. */
static inline void copy_number(void *to, const void *from, size_t bytes)
{
    if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

static inline void copy_value(void *to, const void *from, size_t bytes, bool reversed)
{
    if (!reversed) {
        copy_number(to, from, bytes);
        return;
    }
    uint64_t bits = 0;
    copy_number(&bits, from, bytes);
    bits = __builtin_bswap64(bits);
    copy_number(to, (const char *)&bits + sizeof bits - bytes, bytes);
}

static inline __attribute__((always_inline)) double load(const char *from, pcell_type type,
                                                         bool big_endian)
{
    union value value = {.uint64 = 0};
    copy_value(&value, from, pcell_type_bytes(type), big_endian != HOST_IS_BIG_ENDIAN);
    switch (type) {
    case PCELL_FLOAT32:
        return value.float32;
    case PCELL_INT8:
        return value.int8;
    case PCELL_UINT8:
        return value.uint8;
    case PCELL_INT16:
        return value.int16;
    case PCELL_UINT16:
        return value.uint16;
    case PCELL_INT32:
        return value.int32;
    case PCELL_UINT32:
        return value.uint32;
    case PCELL_INT64:
        return (double)value.int64;
    case PCELL_UINT64:
        return (double)value.uint64;
    default:
        return value.float64;
    }
}

double value_load(const char *from, pcell_type type, bool big_endian)
{
    return load(from, type, big_endian);
}

static union value value_of(double number, pcell_type type)
{
    switch (type) {
    case PCELL_FLOAT32:
        return (union value){.float32 = (float)number};
    case PCELL_INT8:
    case PCELL_UINT8:
        return (union value){.uint8 = (uint8_t)(int64_t)number};
    case PCELL_INT16:
    case PCELL_UINT16:
        return (union value){.uint16 = (uint16_t)(int64_t)number};
    case PCELL_INT32:
    case PCELL_UINT32:
        return (union value){.uint32 = (uint32_t)(int64_t)number};
    case PCELL_INT64:
        return (union value){.int64 = (int64_t)number};
    case PCELL_UINT64:
        return (union value){.uint64 = (uint64_t)number};
    default:
        return (union value){.float64 = number};
    }
}

static inline void copy_bits(char *to, struct value_layout to_layout, const char *from,
                             struct value_layout from_layout, size_t count, size_t bytes)
{
    const bool reversed = to_layout.big_endian != from_layout.big_endian;
    if (count > 0 && !reversed && to_layout.stride == bytes && from_layout.stride == bytes) {
        memcpy(to, from, count * bytes);
        return;
    }
    for (size_t i = 0; i < count; i++)
        copy_value(to + i * to_layout.stride, from + i * from_layout.stride, bytes, reversed);
}

static inline void copy_pieces(char *to, size_t to_stride, const char *from, size_t from_stride,
                               size_t bytes, size_t count, size_t piece)
{
    /* The last piece may overlap the one before it. */
    const size_t last = bytes - piece;
    for (size_t row = 0; row < count; row++, to += to_stride, from += from_stride) {
        for (size_t done = 0; done < last; done += piece)
            memcpy(to + done, from + done, piece);
        memcpy(to + last, from + last, piece);
    }
}

void bytes_copy(char *to, size_t to_stride, const char *from, size_t from_stride, size_t bytes,
                size_t count)
{
    if (count > 0 && to_stride == bytes && from_stride == bytes)
        memcpy(to, from, count * bytes);
    else if (bytes >= 16)
        copy_pieces(to, to_stride, from, from_stride, bytes, count, 16);
    else if (bytes >= 8)
        copy_pieces(to, to_stride, from, from_stride, bytes, count, 8);
    else if (bytes >= 4)
        copy_pieces(to, to_stride, from, from_stride, bytes, count, 4);
    else if (bytes >= 2)
        copy_pieces(to, to_stride, from, from_stride, bytes, count, 2);
    else if (bytes == 1)
        copy_pieces(to, to_stride, from, from_stride, 1, count, 1);
}

static inline __attribute__((always_inline)) void
scale_values(char *to, size_t to_stride, const char *from, struct value_layout layout, size_t count,
             double scale, double shift)
{
    for (size_t i = 0; i < count; i++) {
        const double number = load(from + i * layout.stride, layout.type, layout.big_endian);
        const double scaled = number * scale + shift;
        memcpy(to + i * to_stride, &scaled, sizeof scaled);
    }
}

static inline bool is_native(struct value_layout layout, pcell_type type)
{
    return layout.type == type && layout.big_endian == HOST_IS_BIG_ENDIAN;
}

void values_scale(char *to, size_t to_stride, const char *from, struct value_layout from_layout,
                  size_t count, double scale, double shift)
{
    /* A constant type keeps the choice out of the loop. This one is that of a LAS position. */
    if (is_native(from_layout, PCELL_INT32)) {
        const struct value_layout integers = {PCELL_INT32, from_layout.stride, HOST_IS_BIG_ENDIAN};
        scale_values(to, to_stride, from, integers, count, scale, shift);
    } else {
        scale_values(to, to_stride, from, from_layout, count, scale, shift);
    }
}

static void convert(char *to, struct value_layout to_layout, const char *from,
                    struct value_layout from_layout, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double number =
            load(from + i * from_layout.stride, from_layout.type, from_layout.big_endian);
        const union value value = value_of(number, to_layout.type);
        copy_value(to + i * to_layout.stride, &value, pcell_type_bytes(to_layout.type),
                   to_layout.big_endian != HOST_IS_BIG_ENDIAN);
    }
}

void values_copy(char *to, struct value_layout to_layout, const char *from,
                 struct value_layout from_layout, size_t count)
{
    /* A constant size keeps the choice out of the loop. */
    const size_t bytes = pcell_type_bytes(to_layout.type);
    if (to_layout.type != from_layout.type)
        convert(to, to_layout, from, from_layout, count);
    else if (bytes == 8)
        copy_bits(to, to_layout, from, from_layout, count, 8);
    else if (bytes == 4)
        copy_bits(to, to_layout, from, from_layout, count, 4);
    else if (bytes == 2)
        copy_bits(to, to_layout, from, from_layout, count, 2);
    else
        copy_bits(to, to_layout, from, from_layout, count, 1);
}

/* A time in nanoseconds has more digits than a double keeps. */
bool value_parse_long_integer(struct span text, pcell_type type, char *to)
{
    const bool negative = type == PCELL_INT64 && span_starts_with(text, "-");
    const bool has_sign = negative || span_starts_with(text, "+");
    uint64_t size = 0;
    if (!number_parse_count(span_after(text, has_sign), &size))
        return false;
    const uint64_t bits = negative ? -size : size;
    memcpy(to, &bits, sizeof bits);
    return type == PCELL_UINT64 || size <= (uint64_t)INT64_MAX + negative;
}

bool type_holds(pcell_type type, double number)
{
    if (type_is_float(type))
        return true;
    return number >= types[type].lowest && number < types[type].limit && number == floor(number);
}

static double nearest_held(pcell_type type, double number)
{
    if (type_is_float(type))
        return number;
    const double whole = isnan(number) ? 0 : rint(number);
    if (whole >= types[type].limit)
        return floor(nextafter(types[type].limit, 0));
    return whole < types[type].lowest ? types[type].lowest : whole;
}

void value_store(char *to, pcell_type type, bool big_endian, double number)
{
    const union value value = value_of(nearest_held(type, number), type);
    copy_value(to, &value, pcell_type_bytes(type), big_endian != HOST_IS_BIG_ENDIAN);
}

static bool is_long_integer(pcell_type type)
{
    return type == PCELL_INT64 || type == PCELL_UINT64;
}

static union value long_integer_at(const char *from)
{
    union value value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* `number` is what value_load() made of the value at `from`. */
static bool was_rounded(double number, const char *from, pcell_type type)
{
    if (!is_long_integer(type))
        return false;
    return !type_holds(type, number) ||
           value_of(number, type).uint64 != long_integer_at(from).uint64;
}

bool value_convert(char *to, pcell_type to_type, const char *from, pcell_type from_type)
{
    if (is_long_integer(from_type) && is_long_integer(to_type)) {
        memcpy(to, from, sizeof(int64_t));
        return to_type == from_type || long_integer_at(from).int64 >= 0;
    }
    const double number = value_load(from, from_type, HOST_IS_BIG_ENDIAN);
    if (was_rounded(number, from, from_type) || !type_holds(to_type, number))
        return false;
    const union value value = value_of(number, to_type);
    copy_number(to, &value, pcell_type_bytes(to_type));
    return to_type != PCELL_FLOAT32 || value.float32 == number || isnan(number);
}

struct value_text value_text(const char *from, pcell_type type)
{
    struct value_text digits;
    if (type == PCELL_INT64)
        snprintf(digits.text, sizeof digits.text, "%" PRId64, long_integer_at(from).int64);
    else if (type == PCELL_UINT64)
        snprintf(digits.text, sizeof digits.text, "%" PRIu64, long_integer_at(from).uint64);
    else
        snprintf(digits.text, sizeof digits.text, "%.17g",
                 value_load(from, type, HOST_IS_BIG_ENDIAN));
    return digits;
}

bool value_parse(struct span text, pcell_type type, char *to)
{
    if (is_long_integer(type) && value_parse_long_integer(text, type, to))
        return true;
    double number = 0;
    if (!number_parse(text, &number) || !type_holds(type, number))
        return false;
    const union value value = value_of(number, type);
    memcpy(to, &value, pcell_type_bytes(type));
    return true;
}
