#include "formats/las/fields.h"

#include <string.h>

#define WHOLE(at, field_type)                                                                      \
    {                                                                                              \
        .type = (field_type), .position = (at)                                                     \
    }
#define BITS(at, first, count)                                                                     \
    {                                                                                              \
        .type = PCELL_UINT8, .position = (at), .first_bit = (first), .bit_count = (count)          \
    }

/* Each list ends with an empty field. */
static const struct las_field legacy_core[] = {
    {"intensity", WHOLE(12, PCELL_UINT16)},
    {"return_number", BITS(14, 0, 3)},
    {"number_of_returns", BITS(14, 3, 3)},
    {"scan_direction_flag", BITS(14, 6, 1)},
    {"edge_of_flight_line", BITS(14, 7, 1)},
    {"classification", BITS(15, 0, 5)},
    {"synthetic", BITS(15, 5, 1)},
    {"key_point", BITS(15, 6, 1)},
    {"withheld", BITS(15, 7, 1)},
    {"scan_angle_rank", WHOLE(16, PCELL_INT8)},
    {"user_data", WHOLE(17, PCELL_UINT8)},
    {"point_source_id", WHOLE(18, PCELL_UINT16)},
    {0},
};

static const struct las_field extended_core[] = {
    {"intensity", WHOLE(12, PCELL_UINT16)},
    {"return_number", BITS(14, 0, 4)},
    {"number_of_returns", BITS(14, 4, 4)},
    {"synthetic", BITS(15, 0, 1)},
    {"key_point", BITS(15, 1, 1)},
    {"withheld", BITS(15, 2, 1)},
    {"overlap", BITS(15, 3, 1)},
    {"scanner_channel", BITS(15, 4, 2)},
    {"scan_direction_flag", BITS(15, 6, 1)},
    {"edge_of_flight_line", BITS(15, 7, 1)},
    {"classification", WHOLE(16, PCELL_UINT8)},
    {"user_data", WHOLE(17, PCELL_UINT8)},
    {"scan_angle", WHOLE(18, PCELL_INT16)},
    {"point_source_id", WHOLE(20, PCELL_UINT16)},
    {0},
};

static const struct las_field time_part[] = {{"gps_time", WHOLE(0, PCELL_FLOAT64)}, {0}};

static const struct las_field color_part[] = {
    {"red", WHOLE(0, PCELL_UINT16)},
    {"green", WHOLE(2, PCELL_UINT16)},
    {"blue", WHOLE(4, PCELL_UINT16)},
    {0},
};

static const struct las_field infrared_part[] = {{"nir", WHOLE(0, PCELL_UINT16)}, {0}};

static const struct las_field waveform_part[] = {
    {"wavepacket_index", WHOLE(0, PCELL_UINT8)},
    {"wavepacket_offset", WHOLE(1, PCELL_UINT64)},
    {"wavepacket_size", WHOLE(9, PCELL_UINT32)},
    {"return_point_wave_location", WHOLE(13, PCELL_FLOAT32)},
    {"x_t", WHOLE(17, PCELL_FLOAT32)},
    {"y_t", WHOLE(21, PCELL_FLOAT32)},
    {"z_t", WHOLE(25, PCELL_FLOAT32)},
    {0},
};

struct las_layout las_layout_of(unsigned point_format)
{
    static const struct las_layout layouts[LAS_POINT_FORMATS] = {
        {false, .bytes = 20},
        {false, .time = 20, .bytes = 28},
        {false, .color = 20, .bytes = 26},
        {false, .time = 20, .color = 28, .bytes = 34},
        {false, .time = 20, .waveform = 28, .bytes = 57},
        {false, .time = 20, .color = 28, .waveform = 34, .bytes = 63},
        {true, .time = 22, .bytes = 30},
        {true, .time = 22, .color = 30, .bytes = 36},
        {true, .time = 22, .color = 30, .infrared = 36, .bytes = 38},
        {true, .time = 22, .waveform = 30, .bytes = 59},
        {true, .time = 22, .color = 30, .infrared = 36, .waveform = 38, .bytes = 67},
    };
    return layouts[point_format];
}

static void add_part(struct las_fields *fields, const struct las_field *part, size_t start)
{
    for (; part->name; part++) {
        struct las_field *field = &fields->items[fields->count++];
        *field = *part;
        field->packing.position += start;
    }
}

struct las_fields las_fields_of(unsigned point_format)
{
    const struct las_layout layout = las_layout_of(point_format);
    struct las_fields fields = {.count = 0};
    add_part(&fields, layout.is_extended ? extended_core : legacy_core, 0);
    if (layout.time)
        add_part(&fields, time_part, layout.time);
    if (layout.color)
        add_part(&fields, color_part, layout.color);
    if (layout.infrared)
        add_part(&fields, infrared_part, layout.infrared);
    if (layout.waveform)
        add_part(&fields, waveform_part, layout.waveform);
    return fields;
}

const struct las_field *las_find_field(const struct las_fields *fields, const char *name)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (strcmp(fields->items[i].name, name) == 0)
            return &fields->items[i];
    }
    return NULL;
}
