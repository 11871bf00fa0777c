#include "formats/las/laz_point.h"

#include "formats/values.h"

#include <string.h>

_Static_assert(!HOST_IS_BIG_ENDIAN, "LAZ needs a little-endian host: configure --without-laszip");

/* LASzip's struct starts as a legacy point does. An extended point agrees up to its intensity. */
enum { LEGACY_CORE_BYTES = 20, SHARED_BYTES = 14 };

enum extended_item { AT_RETURNS = 14, AT_FLAGS, AT_CLASS, AT_USER_DATA, AT_ANGLE, AT_SOURCE = 20 };

enum { LEGACY_CLASSES = 32, INFRARED = 3 };

static void put_extended_core(const laszip_point_struct *point, char *row)
{
    memcpy(row, point, SHARED_BYTES);
    row[AT_RETURNS] =
        (char)(point->extended_return_number | point->extended_number_of_returns << 4);
    row[AT_FLAGS] =
        (char)(point->extended_classification_flags | point->extended_scanner_channel << 4 |
               point->scan_direction_flag << 6 | point->edge_of_flight_line << 7);
    row[AT_CLASS] = (char)point->extended_classification;
    row[AT_USER_DATA] = (char)point->user_data;
    memcpy(row + AT_ANGLE, &point->extended_scan_angle, sizeof(int16_t));
    memcpy(row + AT_SOURCE, &point->point_source_ID, sizeof(uint16_t));
}

static void take_extended_core(laszip_point_struct *point, const uint8_t *row)
{
    memcpy(point, row, SHARED_BYTES);
    point->extended_point_type = 1;
    point->extended_return_number = row[AT_RETURNS] & 0xFU;
    point->extended_number_of_returns = row[AT_RETURNS] >> 4 & 0xFU;
    point->extended_classification_flags = row[AT_FLAGS] & 0xFU;
    point->extended_scanner_channel = row[AT_FLAGS] >> 4 & 3U;
    point->scan_direction_flag = row[AT_FLAGS] >> 6 & 1U;
    point->edge_of_flight_line = row[AT_FLAGS] >> 7 & 1U;
    point->extended_classification = row[AT_CLASS];
    point->user_data = row[AT_USER_DATA];
    memcpy(&point->extended_scan_angle, row + AT_ANGLE, sizeof(int16_t));
    memcpy(&point->point_source_ID, row + AT_SOURCE, sizeof(uint16_t));

    /* LASzip insists that the legacy members agree. */
    point->classification = (row[AT_CLASS] < LEGACY_CLASSES ? row[AT_CLASS] : 0U) & 0x1FU;
    point->synthetic_flag = row[AT_FLAGS] & 1U;
    point->keypoint_flag = row[AT_FLAGS] >> 1 & 1U;
    point->withheld_flag = row[AT_FLAGS] >> 2 & 1U;
}

void laz_point_to_row(const laszip_point_struct *point, struct las_layout layout, char *row)
{
    if (layout.is_extended)
        put_extended_core(point, row);
    else
        memcpy(row, point, LEGACY_CORE_BYTES);
    if (layout.time)
        memcpy(row + layout.time, &point->gps_time, sizeof point->gps_time);
    if (layout.color)
        memcpy(row + layout.color, point->rgb, 3 * sizeof *point->rgb);
    if (layout.infrared)
        memcpy(row + layout.infrared, &point->rgb[INFRARED], sizeof *point->rgb);
    if (layout.waveform)
        memcpy(row + layout.waveform, point->wave_packet, sizeof point->wave_packet);
    if (point->num_extra_bytes > 0)
        memcpy(row + layout.bytes, point->extra_bytes, (size_t)point->num_extra_bytes);
}

void laz_point_from_row(laszip_point_struct *point, struct las_layout layout, const char *row)
{
    if (layout.is_extended)
        take_extended_core(point, (const uint8_t *)row);
    else
        memcpy(point, row, LEGACY_CORE_BYTES);
    if (layout.time)
        memcpy(&point->gps_time, row + layout.time, sizeof point->gps_time);
    if (layout.color)
        memcpy(point->rgb, row + layout.color, 3 * sizeof *point->rgb);
    if (layout.infrared)
        memcpy(&point->rgb[INFRARED], row + layout.infrared, sizeof *point->rgb);
    if (layout.waveform)
        memcpy(point->wave_packet, row + layout.waveform, sizeof point->wave_packet);
    if (point->num_extra_bytes > 0)
        memcpy(point->extra_bytes, row + layout.bytes, (size_t)point->num_extra_bytes);
}
