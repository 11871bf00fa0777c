/* The layout of a LAS file's header, and of the heading of each record that goes with it. */
#ifndef FORMATS_LAS_HEADER_H
#define FORMATS_LAS_HEADER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LAS_MAGIC "LASF"

/* Where each item starts. All numbers are little-endian. */
enum las_header_item {
    LAS_AT_ENCODING = 6,
    LAS_AT_MAJOR_VERSION = 24,
    LAS_AT_MINOR_VERSION = 25,
    LAS_AT_SYSTEM = 26,
    LAS_AT_SOFTWARE = 58,
    LAS_AT_HEADER_BYTES = 94,
    LAS_AT_POINTS_START = 96,
    LAS_AT_RECORD_COUNT = 100,
    LAS_AT_POINT_FORMAT = 104,
    LAS_AT_ROW_BYTES = 105,
    LAS_AT_LEGACY_COUNT = 107,
    LAS_AT_LEGACY_RETURNS = 111,
    LAS_AT_SCALES = 131,
    LAS_AT_OFFSETS = 155,
    LAS_AT_BOUNDS = 179, /* The highest x, the lowest x, and so on. */
    LAS_1_2_HEADER_BYTES = 227,

    LAS_AT_WAVEFORMS_START = 227,
    LAS_1_3_HEADER_BYTES = 235,

    LAS_AT_EXTENDED_START = 235,
    LAS_AT_EXTENDED_COUNT = 243,
    LAS_AT_COUNT = 247,
    LAS_AT_RETURNS = 255,
    LAS_1_4_HEADER_BYTES = 375
};

enum { LAS_TEXT_BYTES = 32, LAS_LEGACY_RETURNS = 5, LAS_RETURNS = 15 };

enum las_encoding_flag {
    LAS_HAS_STANDARD_TIME = 1,
    LAS_HAS_WAVEFORMS = 2,
    LAS_HAS_WAVEFORM_FILE = 4,
    LAS_HAS_WKT = 16
};

/* LASzip sets one of the top two bits of the point format. */
enum { LAS_COMPRESSED = 0x80, LAS_POINT_FORMAT_MASK = 0x3F };

/* A record's length takes 2 bytes before the points, and 8 in an extended record after them. Its
 * description follows. */
enum las_record_item {
    LAS_AT_RECORD_USER = 2,
    LAS_AT_RECORD_ID = 18,
    LAS_AT_RECORD_LENGTH = 20,
    LAS_HEADING_BYTES = 54,
    LAS_EXTENDED_HEADING_BYTES = 60
};

static inline uint64_t las_integer(const char *from, size_t bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value |= (uint64_t)(uint8_t)from[i] << (8 * i);
    return value;
}

static inline void las_put_integer(char *to, uint64_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        to[i] = (char)(value >> (8 * i));
}

static inline double las_double(const char *from)
{
    const uint64_t bits = las_integer(from, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void las_put_double(char *to, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    las_put_integer(to, bits, sizeof bits);
}

/* Text is padded with NULs, and needs none if it fills its place. */
static inline void las_put_text(char *to, const char *text, size_t bytes)
{
    memset(to, 0, bytes);
    memcpy(to, text, strnlen(text, bytes));
}

#endif
