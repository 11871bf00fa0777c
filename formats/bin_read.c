/* Two .bin formats with no header, both of little-endian floats: KITTI's x y z intensity, and the
 * 8-D points of photogeometric ICP, x y z 1 r g b 1. */
#include "formats/formats.h"
#include "formats/rows.h"

#include <math.h>
#include <string.h>

enum {
    FLOATS_IN_8D = 8,
    BYTES_IN_8D = FLOATS_IN_8D * sizeof(float),
    CONVINCING_ROWS = 1024,
    FRAME_WIDTH = 640, /* A Kinect's. */
    FRAME_PIXELS = FRAME_WIDTH * 480
};

enum evidence { AGAINST_8D, NO_EVIDENCE, FOR_8D };

static enum evidence weigh_row(const char *row, double white)
{
    double values[FLOATS_IN_8D];
    for (size_t i = 0; i < FLOATS_IN_8D; i++)
        values[i] = value_load(row + i * sizeof(float), PCELL_FLOAT32, false);
    for (size_t i = 4; i < 7; i++) {
        if (values[i] < 0 || values[i] > white)
            return AGAINST_8D;
    }
    if (values[3] == 1 && values[7] == 1)
        return FOR_8D;
    /* Some writers clear all of a missing point. */
    const bool is_missing = values[0] == 0 && values[1] == 0 && values[2] == 0;
    return is_missing ? NO_EVIDENCE : AGAINST_8D;
}

/* Read as KITTI, 8-D points would all have the intensity 1, and every other one would lie in the
 * unit cube. The size of a whole frame says enough by itself to let colours reach 255. */
static pcell_status holds_8d_points(struct input *input, uint64_t bytes, bool *is_8d)
{
    const double white = bytes == FRAME_PIXELS * BYTES_IN_8D ? UINT8_MAX : 1.001;
    size_t agreeing = 0;
    *is_8d = false;
    for (size_t row = 0; row < bytes / BYTES_IN_8D && agreeing < CONVINCING_ROWS; row++) {
        struct span head;
        TRY(input_require(input, (row + 1) * BYTES_IN_8D, &head));
        const enum evidence evidence = weigh_row(head.start + row * BYTES_IN_8D, white);
        if (evidence == AGAINST_8D)
            return PCELL_OK;
        agreeing += evidence == FOR_8D;
    }
    *is_8d = agreeing > 0;
    return PCELL_OK;
}

/* `names` has a blank between two, and _ for padding. */
static pcell_status read_floats(struct input *input, pcell_cloud *cloud, uint64_t bytes,
                                const char *names, const char *format)
{
    struct span rest = span_of(names);
    struct span name;
    while (span_next_cell(&rest, SEPARATOR_BLANKS, &name)) {
        TRY(columns_add(&cloud->columns, name, PCELL_FLOAT32));
        if (span_is(name, "_"))
            columns_last(&cloud->columns)->kind = COLUMN_SKIPPED;
    }
    TRY(columns_assign_roles(&cloud->columns, input));
    cloud_lay_out(cloud, false);

    const size_t row_bytes = columns_row_bytes(&cloud->columns);
    if (bytes % row_bytes != 0)
        return FAIL_IN_FILE(input,
                            "it is truncated, or not %s: its size is not a multiple of %zu bytes "
                            "(%s as floats)",
                            format, row_bytes, names);
    return rows_read(input, cloud, bytes / row_bytes, ENCODING_LITTLE_ENDIAN);
}

static pcell_status read_8d_points(struct input *input, pcell_cloud *cloud, uint64_t bytes)
{
    TRY(read_floats(input, cloud, bytes, "x y z _ red green blue _", "a file of 8-D points"));
    cloud->width = cloud->count == FRAME_PIXELS ? FRAME_WIDTH : 0;

    /* A pixel with no depth lies at the origin, where it would pass for a point once moved. */
    static const float missing[3] = {NAN, NAN, NAN};
    for (size_t row = 0; row < cloud->count; row++) {
        char *record = cloud->records + row * cloud->record_bytes;
        float position[3];
        memcpy(position, record, sizeof position);
        if (position[0] == 0 && position[1] == 0 && position[2] == 0)
            memcpy(record, missing, sizeof missing);
    }
    return PCELL_OK;
}

pcell_status bin_read(struct input *input, pcell_cloud *cloud)
{
    /* A pipe tells its size only by ending. */
    struct span all = {NULL, 0};
    if (!input->size_known)
        TRY(input_peek(input, SIZE_MAX, &all));
    const uint64_t bytes = input->size_known ? input_bytes_left(input) : all.length;

    bool is_8d = false;
    TRY(holds_8d_points(input, bytes, &is_8d));
    cloud_name_format(cloud, "%s .bin", is_8d ? "8-D" : "KITTI");
    if (is_8d)
        return read_8d_points(input, cloud, bytes);
    return read_floats(input, cloud, bytes, "x y z intensity", "a KITTI scan");
}
