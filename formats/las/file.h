/* All of a LAS file but its points: the header, and the records before and after them. */
#ifndef FORMATS_LAS_FILE_H
#define FORMATS_LAS_FILE_H

#include "formats/las/header.h"
#include "formats/source.h"

enum las_record_kind {
    LAS_RECORD_OTHER,
    LAS_RECORD_GEO_KEYS,
    LAS_RECORD_GEO_TEXT,
    LAS_RECORD_WKT,
    LAS_RECORD_EXTRA_BYTES,
    LAS_RECORD_WAVEFORMS,
    LAS_RECORD_LASZIP,
    LAS_RECORD_INDEX, /* It points into the file: COPC's octree, or LASindex. */
    LAS_RECORD_TILE   /* The bounds of a LAStools tile. */
};

struct las_record {
    enum las_record_kind kind;
    bool is_extended;
    char heading[LAS_EXTENDED_HEADING_BYTES];
    uint64_t position; /* Of its data in the file. */
    uint64_t length;
    char *data; /* NULL for waveforms, which can dwarf the points and so stay in the file. */
};

struct las_file {
    char *header; /* With any bytes that its maker added. */
    size_t header_bytes;
    struct las_record *records;
    size_t record_count;
    char *gap; /* What lies between the records and the points. */
    size_t gap_bytes;

    unsigned minor_version;
    unsigned encoding;
    unsigned point_format;
    bool is_compressed;
    size_t row_bytes;
    uint64_t point_count;
    uint64_t points_start;
    uint64_t points_end; /* Where the next record starts, or the file ends. */
};

/* Checks every claim against the file's size. The caller frees `file`, after a failure too. */
pcell_status las_file_read(const struct source *source, struct las_file **file);

void las_file_free(struct las_file *file);

/* The first record of its kind, unless an extended one overrides it. NULL if there is none. */
const struct las_record *las_find_record(const struct las_file *file, enum las_record_kind kind);

/* Its data; empty if there is none. */
struct span las_find_data(const struct las_file *file, enum las_record_kind kind);

/* A record to write before the points, of a kind other than LAS_RECORD_OTHER. It borrows `data`. */
struct las_record las_make_record(enum las_record_kind kind, const char *description, char *data,
                                  size_t length);

/* Whether the header says that they lie within the file. */
static inline bool las_claims_waveforms(const struct las_file *file)
{
    return file->minor_version >= 3 && file->encoding & LAS_HAS_WAVEFORMS;
}

static inline size_t las_heading_bytes(const struct las_record *record)
{
    return record->is_extended ? LAS_EXTENDED_HEADING_BYTES : LAS_HEADING_BYTES;
}

#endif
