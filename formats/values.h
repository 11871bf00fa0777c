/* Typed values in memory, at any alignment and in either byte order. */
#ifndef FORMATS_VALUES_H
#define FORMATS_VALUES_H

#include "formats/span.h"

#include <pointcell/points.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* How the values of one column lie in memory. */
struct value_layout {
    pcell_type type;
    size_t stride;
    bool big_endian;
};

/* "float32", "uint8" and so on. */
const char *type_name(pcell_type type);

static inline bool type_is_float(pcell_type type)
{
    return type == PCELL_FLOAT32 || type == PCELL_FLOAT64;
}

/* Whether the number is whole and in range, for an integer type. True for the others. */
bool type_holds(pcell_type type, double number);

/* Reads one value. Only 64-bit integers can be rounded. */
double value_load(const char *from, pcell_type type, bool big_endian);

/* Writes the nearest value that the type has. As an integer, NaN is 0. */
void value_store(char *to, pcell_type type, bool big_endian, double number);

/* Copies a column. Between equal types every bit is kept, a NaN's too. An integer type that
 * differs from the source's must be able to hold the values. */
void values_copy(char *to, struct value_layout to_layout, const char *from,
                 struct value_layout from_layout, size_t count);

/* Stores each value times `scale`, plus `shift`, as a double in the host's byte order. */
void values_scale(char *to, size_t to_stride, const char *from, struct value_layout from_layout,
                  size_t count, double scale, double shift);

/* Copies `bytes` from each of `count` rows. */
void bytes_copy(char *to, size_t to_stride, const char *from, size_t from_stride, size_t bytes,
                size_t count);

/* Stores one value, in the host's byte order, as another type. False if that would change it. */
bool value_convert(char *to, pcell_type to_type, const char *from, pcell_type from_type);

/* Stores a number from text in the host's byte order. False if it is none, or does not fit. */
bool value_parse(struct span text, pcell_type type, char *to);

/* The same for a 64-bit integer that is written as digits alone, perhaps after a sign. */
bool value_parse_long_integer(struct span text, pcell_type type, char *to);

/* All the digits of a value: `value_text(from, type).text`. A float's follow the locale. */
struct value_text {
    char text[32];
};
struct value_text value_text(const char *from, pcell_type type);

#endif
