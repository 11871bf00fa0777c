/* Which of a cloud's fields give it colour, and how their values are to be taken. */
#ifndef FORMATS_COLORS_H
#define FORMATS_COLORS_H

#include "formats/columns.h"

/* The most that counts as a fraction of white: filters and tone curves overshoot 1 a little. */
enum { BRIGHTEST_FRACTION = 2 };

/* Red, green and blue; or one packed colour or intensity; or nothing. The rest are NULL. */
struct color_channels {
    const struct column *columns[3];
    unsigned count;
};

/* The fields that pcell_cloud_points() shows as colours. */
struct color_channels colors_find(const struct columns *columns);

/* Red, green and blue, even beside a packed colour. None if they are not fields of their own. */
struct color_channels colors_find_separate(const struct columns *columns);

bool colors_include(const struct color_channels *channels, const struct column *column);

/* Files put bytes into any wider type, so only the highest value tells what white is. */
double colors_white(pcell_type type, double highest);

/* Turns each packed 0xAARRGGBB that the records hold into the bytes red, green, blue and alpha. */
void colors_unpack(const struct columns *columns, char *records, size_t record_bytes, size_t count);

#endif
