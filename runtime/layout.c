#include "runtime/layout.h"

#include "runtime/buffer.h"
#include "support/error.h"

#include <sys/param.h>

/* Suits any type, and keeps a warp's loads in whole lines. */
static const size_t LANE_ALIGNMENT = 256;

/* Large enough to fill a device and its bus, and small enough for copies to hide behind kernels. */
enum { TILE_BYTES = 32 << 20 };

/* Split inputs stay only if that leaves tiles at least this large. */
enum { SMALL_TILE_BYTES = 1 << 20 };

static size_t power_of_two_above(size_t bytes)
{
    size_t power = 1;
    while (power < bytes)
        power *= 2;
    return power;
}

static size_t power_of_two_below(size_t bytes)
{
    return power_of_two_above(bytes + 1) / 2;
}

/* The caller's own arrays are mostly read once, so only the share's part of them is sent. */
static bool is_worth_keeping(const struct round *round, const pcell_buffer *buffer)
{
    return (buffer->owns_data || buffer->shares_copies) && !round_writes(round, buffer);
}

static struct lane buffer_lane(const struct round *round, size_t index)
{
    const pcell_role role = round->codelet->roles[index];
    const pcell_buffer *buffer = round->bindings[index].buffer;
    if (role == PCELL_MINIMUM)
        return (struct lane){buffer->data, buffer->bytes, .is_sent = true, .is_received = true};
    return (struct lane){
        .host = buffer->data,
        .host_bytes = round_offset(round, index, pcell_segment_count(round->range)),
        .segment_bytes = round_offset(round, index, 1),
        .is_sent = role_is_input(role),
        .is_received = role_is_output(role),
    };
}

static struct lane mail_lane(const struct round *round)
{
    return (struct lane){
        .host = (char *)round->mail,
        .host_bytes = pcell_segment_count(round->range) * sizeof(pcell_mail),
        .segment_bytes = sizeof(pcell_mail),
        .is_sent = true,
        .is_received = true,
    };
}

static void assign_buffers(const struct round *round, bool keeps_splits, struct layout *layout)
{
    *layout = (struct layout){0};
    if (round->codelet->gpu_replies)
        layout->lanes[MAIL_LANE] = mail_lane(round);
    for (size_t i = 0; i < round->buffer_count; i++) {
        const pcell_role role = round->codelet->roles[i];
        pcell_buffer *buffer = round->bindings[i].buffer;
        if (!role_reaches_devices(role) || buffer->bytes == 0)
            continue;
        if (role == PCELL_WHOLE_INPUT || (keeps_splits && is_worth_keeping(round, buffer)))
            layout->residents[i] = buffer;
        else
            layout->lanes[BUFFER_LANES + i] = buffer_lane(round, i);
    }
}

/* NULL also for a buffer that an earlier role has named. */
static const pcell_buffer *distinct_resident(const struct layout *layout, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (layout->residents[i] == layout->residents[index])
            return NULL;
    return layout->residents[index];
}

static struct room taken_by_residents(const struct layout *layout)
{
    struct room taken = {0};
    for (size_t i = 0; i < PCELL_MAX_BUFFERS; i++) {
        const pcell_buffer *buffer = distinct_resident(layout, i);
        taken.total_bytes += buffer ? buffer->bytes : 0;
        taken.largest_buffer_bytes = MAX(taken.largest_buffer_bytes, buffer ? buffer->bytes : 0);
    }
    return taken;
}

/* Places the lanes for tiles of this many segments, and returns the bytes that they span. */
static size_t place_lanes(struct layout *layout, size_t segments)
{
    size_t bytes = 0;
    for (struct lane *lane = layout->lanes; lane < layout->lanes + LANES; lane++) {
        lane->offset = bytes;
        const size_t own =
            lane_is_minimum(lane) ? lane->host_bytes : lane->segment_bytes * segments;
        bytes += roundup(own, LANE_ALIGNMENT);
    }
    return bytes;
}

static size_t most_segments_in(struct layout *layout, size_t bytes, size_t segments)
{
    size_t fitting = 0;
    for (size_t step = power_of_two_below(segments); step > 0; step /= 2)
        if (fitting + step <= segments && place_lanes(layout, fitting + step) <= bytes)
            fitting += step;
    return fitting;
}

/* Sizes the tiles to the room that the residents leave, unless that is under `least_bytes`. */
static bool fit_tiles(struct layout *layout, size_t segments, struct room room, size_t least_bytes)
{
    const struct room taken = taken_by_residents(layout);
    if (taken.total_bytes > room.total_bytes ||
        taken.largest_buffer_bytes > room.largest_buffer_bytes)
        return false;
    const size_t left = MIN((room.total_bytes - taken.total_bytes) / 2, room.largest_buffer_bytes);
    const size_t wanted = MAX(TILE_BYTES, power_of_two_above(place_lanes(layout, 1)));
    const size_t bytes = MIN(power_of_two_below(left), wanted);

    layout->tile_segments = most_segments_in(layout, bytes, segments);
    const size_t span = place_lanes(layout, layout->tile_segments);
    layout->staging_bytes = span > 0 ? power_of_two_above(span) : 0;
    return layout->tile_segments == segments || (layout->tile_segments > 0 && bytes >= least_bytes);
}

pcell_status layout_choose(const struct round *round, size_t segments, struct room room,
                           struct layout *layout)
{
    assign_buffers(round, true, layout);
    if (fit_tiles(layout, segments, room, SMALL_TILE_BYTES))
        return PCELL_OK;
    assign_buffers(round, false, layout);
    if (fit_tiles(layout, segments, room, 0))
        return PCELL_OK;

    const size_t needed =
        taken_by_residents(layout).total_bytes + 2 * power_of_two_above(place_lanes(layout, 1));
    return FAIL(PCELL_ERROR_DEVICE,
                "%zu bytes of buffers do not fit the device: it takes %zu, and %zu in one buffer",
                needed, room.total_bytes, MIN(room.total_bytes, room.largest_buffer_bytes));
}

size_t layout_missing_bytes(const struct layout *layout, unsigned node)
{
    size_t bytes = 0;
    for (size_t i = 0; i < PCELL_MAX_BUFFERS; i++) {
        const pcell_buffer *buffer = distinct_resident(layout, i);
        if (buffer && !buffer_is_on(buffer, node))
            bytes += buffer->bytes;
    }
    return bytes;
}
