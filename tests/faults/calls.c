#include "tests/faults/calls.h"

#include "tests/host/scenes.h"

#include <sys/stat.h>

const struct call_kind *call_kind(int number)
{
    if (number < COMPUTING_CALL_COUNT)
        return &computing_calls[number];
    return &file_calls[number - COMPUTING_CALL_COUNT];
}

struct call call_on(pcell_lease *lease, size_t points, const char *folder_name)
{
    ck_assert_uint_le(points, MOST_CALL_POINTS);
    unsigned char *colors = test_memory(points, 3);
    uint64_t state = 1;
    for (size_t i = 0; i < 3 * points; i++)
        colors[i] = (unsigned char)random_bits(&state);
    const pcell_points room = pcell_points_with_rgb(room_corner(points, 0.01, 1), colors);
    const char *folder = scratch_path(folder_name);
    ck_assert_int_eq(mkdir(folder, S_IRWXU), 0);
    return (struct call){
        .lease = lease,
        .source = moved(room, shift_by(0.03, 0.02, -0.01)),
        .target = moved(room, pcell_identity()),
        .folder = folder,
    };
}

pcell_status make_call(const struct call_kind *kind, struct call call, uint64_t *hash)
{
    call.variant = kind->variant;
    call.hash = HASH_START;
    const pcell_status status = kind->make(&call);
    *hash = call.hash;
    return status;
}

const struct call_kind *call_named(const char *name)
{
    int number = 0;
    while (strcmp(call_kind(number)->name, name) != 0)
        ck_assert_int_lt(++number, CALL_COUNT);
    return call_kind(number);
}
