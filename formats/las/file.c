#include "formats/las/file.h"

#include "formats/las/fields.h"
#include "support/memory.h"

#include <inttypes.h>
#include <sys/param.h>

enum { MOST_RECORDS = 1 << 16, USER_BYTES = LAS_AT_RECORD_ID - LAS_AT_RECORD_USER };

static const struct known_record {
    const char *user;
    unsigned id;
    enum las_record_kind kind;
} known_records[] = {
    {"LASF_Projection", 34735, LAS_RECORD_GEO_KEYS},
    {"LASF_Projection", 34737, LAS_RECORD_GEO_TEXT},
    {"LASF_Projection", 2112, LAS_RECORD_WKT},
    {"LASF_Spec", 4, LAS_RECORD_EXTRA_BYTES},
    {"LASF_Spec", 65535, LAS_RECORD_WAVEFORMS},
    {"laszip encoded", 22204, LAS_RECORD_LASZIP},
    {"copc", 1, LAS_RECORD_INDEX},
    {"copc", 1000, LAS_RECORD_INDEX},
    {"LAStools", 30, LAS_RECORD_INDEX},
    {"LAStools", 10, LAS_RECORD_TILE},
};

static enum las_record_kind kind_of(const char *heading)
{
    for (size_t i = 0; i < sizeof known_records / sizeof known_records[0]; i++) {
        const struct known_record *known = &known_records[i];
        if (las_integer(heading + LAS_AT_RECORD_ID, 2) == known->id &&
            strncmp(heading + LAS_AT_RECORD_USER, known->user, USER_BYTES) == 0)
            return known->kind;
    }
    return LAS_RECORD_OTHER;
}

struct las_record las_make_record(enum las_record_kind kind, const char *description, char *data,
                                  size_t length)
{
    const struct known_record *known = known_records;
    while (known->kind != kind)
        known++;
    struct las_record record = {.kind = kind, .length = length};
    record.data = data;
    las_put_text(record.heading + LAS_AT_RECORD_USER, known->user, USER_BYTES);
    las_put_integer(record.heading + LAS_AT_RECORD_ID, known->id, 2);
    las_put_integer(record.heading + LAS_AT_RECORD_LENGTH, length, 2);
    las_put_text(record.heading + LAS_HEADING_BYTES - LAS_TEXT_BYTES, description, LAS_TEXT_BYTES);
    return record;
}

/* The bytes must be known to lie within the file. */
static pcell_status load(const struct source *source, uint64_t position, uint64_t bytes,
                         char **copy)
{
    *copy = memory_resize(NULL, (size_t)MIN(bytes, SIZE_MAX), 1);
    if (!*copy)
        return PCELL_ERROR_MEMORY;
    return source_read(source, position, *copy, (size_t)bytes);
}

static pcell_status read_header(const struct source *source, struct las_file *file)
{
    char start[LAS_1_2_HEADER_BYTES] = {0};
    TRY(source_read(source, 0, start, MIN(sizeof start, source->size)));
    if (!span_starts_with((struct span){start, sizeof start}, LAS_MAGIC))
        return FAIL_IN_SOURCE(source, "it is not a LAS or LAZ file: it does not start with LASF");
    if (source->size < sizeof start)
        return FAIL_IN_SOURCE(source, "it is truncated: it ends within its header");

    const unsigned major_version = (uint8_t)start[LAS_AT_MAJOR_VERSION];
    file->minor_version = (uint8_t)start[LAS_AT_MINOR_VERSION];
    if (major_version != 1 || file->minor_version > 4)
        return FAIL_IN_SOURCE(source, "LAS %u.%u is not supported; pointcell reads 1.0 to 1.4",
                              major_version, file->minor_version);

    /* Some writers of 1.3 leave out the one item that it adds. */
    const size_t least_bytes = file->minor_version == 4 ? LAS_1_4_HEADER_BYTES : sizeof start;
    file->header_bytes = las_integer(start + LAS_AT_HEADER_BYTES, 2);
    file->points_start = las_integer(start + LAS_AT_POINTS_START, 4);
    if (file->header_bytes < least_bytes)
        return FAIL_IN_SOURCE(source, "a header of %zu bytes is too short for LAS 1.%u",
                              file->header_bytes, file->minor_version);
    if (file->points_start < file->header_bytes)
        return FAIL_IN_SOURCE(source, "the header claims that the points start within it");
    if (file->points_start > source->size)
        return FAIL_IN_SOURCE(source, "it is truncated: it ends before its points start");
    return load(source, 0, file->header_bytes, &file->header);
}

static pcell_status parse_point_format(const struct source *source, struct las_file *file)
{
    const unsigned code = (uint8_t)file->header[LAS_AT_POINT_FORMAT];
    file->point_format = code & LAS_POINT_FORMAT_MASK;
    file->is_compressed = code != file->point_format;
    file->row_bytes = las_integer(file->header + LAS_AT_ROW_BYTES, 2);
    if (file->point_format >= LAS_POINT_FORMATS)
        return FAIL_IN_SOURCE(source, "point format %u is not supported; pointcell reads 0 to 10",
                              file->point_format);
    const size_t least_bytes = las_layout_of(file->point_format).bytes;
    if (file->row_bytes < least_bytes)
        return FAIL_IN_SOURCE(source, "the header gives a point %zu bytes, but format %u takes %zu",
                              file->row_bytes, file->point_format, least_bytes);
    return PCELL_OK;
}

/* LAS 1.4 has two counts, and writers leave either at 0. */
static pcell_status parse_point_count(const struct source *source, struct las_file *file)
{
    const uint64_t legacy = las_integer(file->header + LAS_AT_LEGACY_COUNT, 4);
    const uint64_t count =
        file->minor_version == 4 ? las_integer(file->header + LAS_AT_COUNT, 8) : 0;
    if (count != 0 && legacy != 0 && legacy != (uint32_t)count)
        return FAIL_IN_SOURCE(source, "the header claims both %" PRIu64 " and %" PRIu64 " points",
                              legacy, count);
    file->point_count = count != 0 ? count : legacy;
    return PCELL_OK;
}

static pcell_status fail_to_fit(const struct source *source, const struct las_record *record)
{
    if (record->is_extended)
        return FAIL_IN_SOURCE(source, "it is truncated: it ends before its extended records do");
    return FAIL_IN_SOURCE(source, "its variable-length records run into its points");
}

/* Moves `position` past the record. There must be room for it in `file`. */
static pcell_status read_record(const struct source *source, struct las_file *file,
                                bool is_extended, uint64_t *position)
{
    struct las_record *record = &file->records[file->record_count++];
    record->is_extended = is_extended;
    const uint64_t end = is_extended ? source->size : file->points_start;
    if (*position > end || end - *position < las_heading_bytes(record))
        return fail_to_fit(source, record);
    TRY(source_read(source, *position, record->heading, las_heading_bytes(record)));
    record->kind = kind_of(record->heading);
    record->position = *position + las_heading_bytes(record);
    record->length = las_integer(record->heading + LAS_AT_RECORD_LENGTH, is_extended ? 8 : 2);
    if (record->length > end - record->position)
        return fail_to_fit(source, record);
    *position = record->position + record->length;
    if (record->kind == LAS_RECORD_WAVEFORMS)
        return PCELL_OK;
    return load(source, record->position, record->length, &record->data);
}

static pcell_status read_extended_records(const struct source *source, struct las_file *file,
                                          uint64_t position, uint64_t count)
{
    if (count == 0)
        return PCELL_OK;
    if (position < file->points_start)
        return FAIL_IN_SOURCE(source, "the header claims extended records before the points");
    file->points_end = MIN(file->points_end, position);
    for (uint64_t i = 0; i < count; i++)
        TRY(read_record(source, file, true, &position));
    return PCELL_OK;
}

static struct las_record *extended_record_at(const struct las_file *file, uint64_t position)
{
    for (size_t i = 0; i < file->record_count; i++) {
        struct las_record *record = &file->records[i];
        if (record->is_extended && record->position - LAS_EXTENDED_HEADING_BYTES == position)
            return record;
    }
    return NULL;
}

static bool lies_after_points(const struct source *source, const struct las_file *file,
                              uint64_t position)
{
    if (position < file->points_start || position >= source->size)
        return false;
    return file->is_compressed ||
           (position - file->points_start) / file->row_bytes >= file->point_count;
}

/* The header points at them, and in LAS 1.4 they are usually among the extended records too. */
static pcell_status read_waveforms(const struct source *source, struct las_file *file)
{
    if (!las_claims_waveforms(file) || file->header_bytes < LAS_1_3_HEADER_BYTES ||
        las_find_record(file, LAS_RECORD_WAVEFORMS))
        return PCELL_OK;
    /* laspy drops the waveforms of LAS 1.3, and keeps the pointer. */
    const uint64_t position = las_integer(file->header + LAS_AT_WAVEFORMS_START, 8);
    if (!lies_after_points(source, file, position))
        return PCELL_OK;
    if (!extended_record_at(file, position))
        TRY(read_extended_records(source, file, position, 1));
    /* Writers disagree about its user's name. */
    extended_record_at(file, position)->kind = LAS_RECORD_WAVEFORMS;
    return PCELL_OK;
}

static pcell_status read_records(const struct source *source, struct las_file *file)
{
    const char *header = file->header;
    const bool has_extended = file->minor_version == 4;
    const uint64_t count = las_integer(header + LAS_AT_RECORD_COUNT, 4);
    const uint64_t extended_count =
        has_extended ? las_integer(header + LAS_AT_EXTENDED_COUNT, 4) : 0;
    if (count + extended_count > MIN(MOST_RECORDS, source->size / LAS_HEADING_BYTES))
        return FAIL_IN_SOURCE(source, "the header claims %" PRIu64 " records, which is too many",
                              count + extended_count);
    file->records = memory_zeroed(count + extended_count + 1, sizeof *file->records);
    if (!file->records)
        return PCELL_ERROR_MEMORY;

    uint64_t position = file->header_bytes;
    for (uint64_t i = 0; i < count; i++)
        TRY(read_record(source, file, false, &position));
    file->gap_bytes = file->points_start - position;
    TRY(load(source, position, file->gap_bytes, &file->gap));

    file->points_end = source->size;
    if (has_extended)
        TRY(read_extended_records(source, file, las_integer(header + LAS_AT_EXTENDED_START, 8),
                                  extended_count));
    return read_waveforms(source, file);
}

static pcell_status check_point_claim(const struct source *source, const struct las_file *file)
{
    const uint64_t room = (file->points_end - file->points_start) / file->row_bytes;
    if (!file->is_compressed && file->point_count > room)
        return FAIL_IN_SOURCE(source,
                              "it is truncated: the header claims %" PRIu64 " points, but there "
                              "is room for %" PRIu64,
                              file->point_count, room);
    return PCELL_OK;
}

pcell_status las_file_read(const struct source *source, struct las_file **file)
{
    *file = memory_zeroed(1, sizeof **file);
    if (!*file)
        return PCELL_ERROR_MEMORY;
    TRY(read_header(source, *file));
    (*file)->encoding = (unsigned)las_integer((*file)->header + LAS_AT_ENCODING, 2);
    TRY(parse_point_format(source, *file));
    TRY(parse_point_count(source, *file));
    TRY(read_records(source, *file));
    return check_point_claim(source, *file);
}

void las_file_free(struct las_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < file->record_count; i++)
        memory_free(file->records[i].data);
    memory_free(file->records);
    memory_free(file->header);
    memory_free(file->gap);
    memory_free(file);
}

const struct las_record *las_find_record(const struct las_file *file, enum las_record_kind kind)
{
    const struct las_record *found = NULL;
    for (size_t i = 0; i < file->record_count; i++) {
        const struct las_record *record = &file->records[i];
        if (record->kind == kind && (!found || record->is_extended))
            found = record;
    }
    return found;
}

struct span las_find_data(const struct las_file *file, enum las_record_kind kind)
{
    const struct las_record *record = las_find_record(file, kind);
    return record ? (struct span){record->data, (size_t)record->length} : span_of("");
}
