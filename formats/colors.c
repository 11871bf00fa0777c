/* Finding the view of a cloud's colours. The usual layouts are viewed where they lie. */
#include "formats/colors.h"

#include "formats/cloud.h"
#include "support/float_mode.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

/* The range of a Leica scanner's intensity, as PTS files hold it. */
enum { DARKEST_PTS = -2048, BRIGHTEST_PTS = 2047 };

/* A processor's own prefetcher stops at the end of each page. */
enum { PREFETCH_BYTES = 4096 };

struct range {
    double lowest;
    double highest;
};

struct color_channels colors_find_separate(const struct columns *columns)
{
    struct color_channels channels = {.count = 0};
    for (size_t axis = 0; axis < 3; axis++)
        channels.columns[axis] = columns_find(columns, ROLE_COLOR, axis);
    channels.count = channels.columns[0] ? 3 : 0;
    return channels;
}

struct color_channels colors_find(const struct columns *columns)
{
    const struct column *packed = columns_find(columns, ROLE_PACKED_COLOR, 0);
    if (packed)
        return (struct color_channels){{packed}, 1};
    const struct color_channels channels = colors_find_separate(columns);
    if (channels.count > 0)
        return channels;
    const struct column *intensity = columns_find_intensity(columns);
    return (struct color_channels){{intensity}, intensity ? 1 : 0};
}

bool colors_include(const struct color_channels *channels, const struct column *column)
{
    return column == channels->columns[0] || column == channels->columns[1] ||
           column == channels->columns[2];
}

static double value_at(const pcell_cloud *cloud, size_t row, const struct column *column)
{
    return value_load(cloud->records + row * cloud->record_bytes + column->offset,
                      column->stored_type, HOST_IS_BIG_ENDIAN);
}

/* Of zero and the finite values. */
static struct range measure(const pcell_cloud *cloud, const struct color_channels *channels)
{
    struct range range = {0, 0};
    for (size_t row = 0; row < cloud->count; row++) {
        for (unsigned channel = 0; channel < channels->count; channel++) {
            const double value = value_at(cloud, row, channels->columns[channel]);
            if (value < range.lowest && isfinite(value))
                range.lowest = value;
            if (value > range.highest && isfinite(value))
                range.highest = value;
        }
    }
    return range;
}

static void view_in_place(pcell_cloud *cloud, const struct column *first, pcell_type type,
                          unsigned channels)
{
    cloud->colors =
        (pcell_colors){cloud->records + first->offset, cloud->record_bytes, type, channels};
}

/* Views a copy in 16 bits, in which `range` runs from black to white. */
static pcell_status view_copy(pcell_cloud *cloud, const struct color_channels *channels,
                              struct range range)
{
    uint16_t *copy = memory_resize(NULL, cloud->count, channels->count * sizeof *copy);
    if (!copy)
        return PCELL_ERROR_MEMORY;
    cloud->color_copy = copy;
    cloud->colors =
        (pcell_colors){copy, channels->count * sizeof *copy, PCELL_UINT16, channels->count};

    const double gain = UINT16_MAX / (range.highest - range.lowest);
    for (size_t row = 0; row < cloud->count; row++) {
        for (unsigned channel = 0; channel < channels->count; channel++) {
            const double value = value_at(cloud, row, channels->columns[channel]);
            const double level = (value - range.lowest) * gain + 0.5;
            *copy++ = level >= UINT16_MAX ? UINT16_MAX : (uint16_t)(level > 0 ? level : 0);
        }
    }
    return PCELL_OK;
}

/* The value that a view takes for white, or 0 if no view has this type. */
static double white_of_view(pcell_type type)
{
    if (type_is_float(type))
        return 1;
    if (type == PCELL_UINT8)
        return UINT8_MAX;
    return type == PCELL_UINT16 ? UINT16_MAX : 0;
}

double colors_white(pcell_type type, double highest)
{
    if (type_is_float(type) && highest <= BRIGHTEST_FRACTION)
        return 1;
    return highest < UINT8_MAX + 1 ? UINT8_MAX : UINT16_MAX;
}

static double white_of_file(const pcell_cloud *cloud, const struct color_channels *channels)
{
    const pcell_type type = channels->columns[0]->stored_type;
    return type == PCELL_UINT8 ? UINT8_MAX : colors_white(type, measure(cloud, channels).highest);
}

static bool lie_side_by_side(const struct color_channels *channels)
{
    const struct column *first = channels->columns[0];
    for (unsigned channel = 1; channel < channels->count; channel++) {
        const struct column *column = channels->columns[channel];
        if (column->stored_type != first->stored_type ||
            column->offset != first->offset + channel * pcell_type_bytes(first->stored_type))
            return false;
    }
    return true;
}

/* Whether three channels of 16 bits, side by side, hold only bytes. Many LAS files have such. */
static bool words_hold_bytes(const pcell_cloud *cloud, const struct column *red)
{
    for (size_t row = 0; row < cloud->count; row++) {
        const char *from = cloud->records + row * cloud->record_bytes + red->offset;
        __builtin_prefetch(from + PREFETCH_BYTES);
        uint16_t color[3];
        memcpy(color, from, sizeof color);
        if ((color[0] | color[1] | color[2]) > UINT8_MAX)
            return false;
    }
    return true;
}

/* No channel carries into the next, so red and green take one multiplication. */
static void widen_bytes(char *to, size_t to_stride, const char *from, size_t from_stride,
                        size_t count)
{
    for (size_t row = 0; row < count; row++, to += to_stride, from += from_stride) {
        __builtin_prefetch(from + PREFETCH_BYTES);
        uint32_t red_and_green = 0;
        uint16_t blue = 0;
        memcpy(&red_and_green, from, sizeof red_and_green);
        memcpy(&blue, from + sizeof red_and_green, sizeof blue);
        red_and_green *= UINT16_MAX / UINT8_MAX;
        blue *= UINT16_MAX / UINT8_MAX;
        memcpy(to, &red_and_green, sizeof red_and_green);
        memcpy(to + sizeof red_and_green, &blue, sizeof blue);
    }
}

/* A streamed cloud needs no copy: its file still has the colours as they were. */
static pcell_status view_words_as_bytes(pcell_cloud *cloud, const struct column *red)
{
    if (cloud->streamed_bytes > 0) {
        view_in_place(cloud, red, PCELL_UINT16, 3);
    } else {
        cloud->color_copy = memory_aligned(cloud->count, 3 * sizeof(uint16_t));
        if (!cloud->color_copy)
            return PCELL_ERROR_MEMORY;
        cloud->colors = (pcell_colors){cloud->color_copy, 3 * sizeof(uint16_t), PCELL_UINT16, 3};
    }
    widen_bytes((char *)cloud->colors.data, cloud->colors.stride, cloud->records + red->offset,
                cloud->record_bytes, cloud->count);
    return PCELL_OK;
}

static pcell_status view_triple(pcell_cloud *cloud, const struct color_channels *channels)
{
    const struct column *red = channels->columns[0];
    if (red->stored_type == PCELL_UINT16 && lie_side_by_side(channels)) {
        if (words_hold_bytes(cloud, red))
            return view_words_as_bytes(cloud, red);
    } else {
        const double white = white_of_file(cloud, channels);
        if (white != white_of_view(red->stored_type) || !lie_side_by_side(channels))
            return view_copy(cloud, channels, (struct range){0, white});
    }
    view_in_place(cloud, red, red->stored_type, 3);
    return PCELL_OK;
}

static void unpack(char *color, size_t stride, size_t count)
{
    for (size_t row = 0; row < count; row++, color += stride) {
        uint32_t bits = 0;
        memcpy(&bits, color, sizeof bits);
        const uint8_t bytes[] = {(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits,
                                 (uint8_t)(bits >> 24)};
        memcpy(color, bytes, sizeof bytes);
    }
}

void colors_unpack(const struct columns *columns, char *records, size_t record_bytes, size_t count)
{
    for (size_t i = 0; i < columns->count; i++) {
        const struct column *column = &columns->items[i];
        if (column->role == ROLE_PACKED_COLOR && column->offset < record_bytes)
            unpack(records + column->offset, record_bytes, count);
    }
}

/* Intensities have no agreed range, and to stretch each scan's own would make two scans differ. So
 * they stay as they are wherever a view can show them. */
static pcell_status view_intensity(pcell_cloud *cloud, const struct column *intensity)
{
    const struct color_channels channels = {{intensity}, 1};
    const pcell_type type = intensity->stored_type;
    if (type != PCELL_FLOAT32 && type != PCELL_UINT8 && type != PCELL_UINT16) {
        const struct range range = measure(cloud, &channels);
        if (range.lowest < -1 && range.lowest >= DARKEST_PTS && range.highest <= BRIGHTEST_PTS)
            return view_copy(cloud, &channels, (struct range){DARKEST_PTS, BRIGHTEST_PTS});
        if (white_of_view(type) == 0)
            return view_copy(cloud, &channels, (struct range){0, UINT16_MAX});
    }
    view_in_place(cloud, intensity, type, 1);
    return PCELL_OK;
}

static pcell_status find_view(pcell_cloud *cloud)
{
    const struct color_channels channels = colors_find(&cloud->columns);
    if (channels.count == 0)
        return PCELL_OK;
    if (channels.count == 3)
        return view_triple(cloud, &channels);
    if (channels.columns[0]->role != ROLE_PACKED_COLOR)
        return view_intensity(cloud, channels.columns[0]);
    view_in_place(cloud, channels.columns[0], PCELL_UINT8, 3);
    return PCELL_OK;
}

pcell_status cloud_settle_colors(pcell_cloud *cloud)
{
    if (cloud->count == 0)
        return PCELL_OK;
    colors_unpack(&cloud->columns, cloud->records, cloud->record_bytes, cloud->count);
    const float_mode saved = float_mode_enter();
    const pcell_status status = find_view(cloud);
    float_mode_leave(saved);
    return status;
}
