/* LASzip trusts a file's table of chunks, and reads on without one. We would rather refuse. */
#include "formats/las/laz.h"

#include <inttypes.h>

enum record_item { AT_COMPRESSOR = 0, AT_CHUNK_POINTS = 12, AT_ITEM_COUNT = 32, AT_ITEMS = 34 };

enum { ITEM_BYTES = 6, AT_ITEM_SIZE = 2, FIRST_CHUNKED_COMPRESSOR = 2, TABLE_HEADING_BYTES = 8 };

static bool describes_rows_of(struct span record, size_t row_bytes)
{
    if (record.length < AT_ITEMS ||
        record.length != AT_ITEMS + ITEM_BYTES * las_integer(record.start + AT_ITEM_COUNT, 2))
        return false;
    uint64_t bytes = 0;
    for (size_t at = AT_ITEMS; at < record.length; at += ITEM_BYTES)
        bytes += las_integer(record.start + at + AT_ITEM_SIZE, 2);
    return bytes == row_bytes;
}

static pcell_status read_integer(const struct source *source, uint64_t position, size_t bytes,
                                 uint64_t *value)
{
    char stored[sizeof *value];
    TRY(source_read(source, position, stored, bytes));
    *value = las_integer(stored, bytes);
    return PCELL_OK;
}

static pcell_status find_table(const struct source *source, const struct las_file *file,
                               uint64_t *table)
{
    TRY(read_integer(source, file->points_start, LAZ_POINTER_BYTES, table));
    /* A writer that could not go back has put the pointer at the end. */
    if (*table == UINT64_MAX)
        TRY(read_integer(source, source->size - LAZ_POINTER_BYTES, LAZ_POINTER_BYTES, table));
    if (*table < file->points_start + LAZ_POINTER_BYTES ||
        *table >= file->points_end - TABLE_HEADING_BYTES)
        return FAIL_IN_SOURCE(source, "it is truncated: the table of its chunks is missing");
    return PCELL_OK;
}

static pcell_status count_chunks(const struct source *source, const struct las_file *file,
                                 uint64_t *chunks)
{
    uint64_t table = 0;
    TRY(find_table(source, file, &table));
    TRY(read_integer(source, table + sizeof(uint32_t), sizeof(uint32_t), chunks));
    /* A chunk starts with one point as it is. Some writers end with an empty one. */
    if (*chunks > (table - file->points_start) / file->row_bytes + 1)
        return FAIL_IN_SOURCE(source, "it claims %" PRIu64 " chunks, more than it holds", *chunks);
    return PCELL_OK;
}

pcell_status laz_check_chunks(const struct source *source, const struct las_file *file,
                              bool *has_more_points)
{
    *has_more_points = false;
    if (file->point_count == 0) {
        *has_more_points = file->points_end - file->points_start >=
                           LAZ_POINTER_BYTES + file->row_bytes + TABLE_HEADING_BYTES;
        return PCELL_OK;
    }
    const struct span record = las_find_data(file, LAS_RECORD_LASZIP);
    if (!describes_rows_of(record, file->row_bytes))
        return FAIL_IN_SOURCE(source, "its points are compressed, but no record says how");
    if (las_integer(record.start + AT_COMPRESSOR, 2) < FIRST_CHUNKED_COMPRESSOR)
        return PCELL_OK;

    uint64_t chunks = 0;
    TRY(count_chunks(source, file, &chunks));
    /* Chunks of varying size claim the largest. */
    const uint64_t chunk_points = las_integer(record.start + AT_CHUNK_POINTS, 4);
    const uint64_t room = chunks * chunk_points;
    if (file->point_count > room)
        return FAIL_IN_SOURCE(source,
                              "the header claims %" PRIu64 " points, but its chunks have room "
                              "for %" PRIu64,
                              file->point_count, room);
    *has_more_points = chunk_points != UINT32_MAX && room - file->point_count > chunk_points;
    return PCELL_OK;
}
