/* Reading the data of a PCD file, in each of its three encodings. */
#include "formats/formats.h"
#include "formats/pcd_header.h"
#include "formats/rows.h"
#include "support/memory.h"

#include <inttypes.h>
#include <lzf.h>

/* LZF's longest match turns 3 bytes into 264. */
enum { LZF_BEST_RATIO = 88 };

/* The compressed data: all of the first column, then all of the second, and so on. */
struct block {
    unsigned packed_bytes;
    unsigned bytes;
    size_t points;
    bool has_padding; /* PCL leaves the columns named _ out of it; other writers do not. */
};

static bool is_product(uint64_t product, uint64_t factor, uint64_t other_factor)
{
    uint64_t actual = 0;
    return !__builtin_mul_overflow(factor, other_factor, &actual) && actual == product;
}

static pcell_status read_block_sizes(struct input *input, const pcell_cloud *cloud, uint64_t points,
                                     struct block *block)
{
    struct span sizes;
    TRY(input_require(input, 2 * sizeof(uint32_t), &sizes));
    block->packed_bytes = (unsigned)value_load(sizes.start, PCELL_UINT32, false);
    block->bytes = (unsigned)value_load(sizes.start + sizeof(uint32_t), PCELL_UINT32, false);
    input_consume(input, 2 * sizeof(uint32_t));

    size_t field_bytes = 0;
    for (size_t i = 0; i < cloud->columns.count; i++) {
        if (cloud->columns.items[i].kind == COLUMN_FIELD)
            field_bytes += column_bytes(&cloud->columns.items[i]);
    }
    block->has_padding = is_product(block->bytes, points, columns_row_bytes(&cloud->columns));
    if (!block->has_padding && !is_product(block->bytes, points, field_bytes))
        return FAIL_IN_FILE(input,
                            "the header claims %" PRIu64 " points, but the compressed data "
                            "expand to %u bytes",
                            points, block->bytes);
    if (block->bytes > (uint64_t)block->packed_bytes * LZF_BEST_RATIO)
        return FAIL_IN_FILE(input,
                            "the header claims %u bytes of points, more than %u compressed "
                            "bytes can hold",
                            block->bytes, block->packed_bytes);
    block->points = (size_t)points;
    return PCELL_OK;
}

static pcell_status decode_block(pcell_cloud *cloud, const struct block *block, const char *from)
{
    char *records = NULL;
    TRY(cloud_append(cloud, block->points, &records));
    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        if (column->kind != COLUMN_FIELD && !block->has_padding)
            continue;
        const size_t width = column_bytes(column);
        rows_decode_column(cloud, records, column, from, width, false, block->points);
        from += block->points * width;
    }
    return PCELL_OK;
}

static pcell_status read_compressed(struct input *input, pcell_cloud *cloud, uint64_t points)
{
    if (points == 0)
        return PCELL_OK;
    struct block block;
    struct span packed;
    TRY(read_block_sizes(input, cloud, points, &block));
    TRY(input_require(input, block.packed_bytes, &packed));

    char *expanded = memory_resize(NULL, block.bytes, 1);
    if (!expanded)
        return PCELL_ERROR_MEMORY;
    pcell_status status = PCELL_OK;
    if (lzf_decompress(packed.start, block.packed_bytes, expanded, block.bytes) == block.bytes)
        status = decode_block(cloud, &block, expanded);
    else
        status = FAIL_IN_FILE(input, "the compressed data are damaged");
    memory_free(expanded);
    input_consume(input, block.packed_bytes);
    return status;
}

/* PCL pads binary files with a page of zeros at most, and other writers add a line end. Anything
 * else after the points means that the header miscounts them. */
static pcell_status note_trailing_bytes(struct input *input, pcell_cloud *cloud)
{
    enum { LARGEST_PAGE = 64 << 10 };
    struct span rest;
    TRY(input_peek(input, LARGEST_PAGE + 1, &rest));
    bool is_padding = rest.length <= LARGEST_PAGE;
    for (size_t i = 0; i < rest.length && is_padding; i++)
        is_padding = rest.start[i] == '\0' || rest.start[i] == '\r' || rest.start[i] == '\n';
    if (!is_padding)
        cloud_note_left_out(cloud, "data that the header does not declare");
    return PCELL_OK;
}

pcell_status pcd_read(struct input *input, pcell_cloud *cloud)
{
    static const char *const encodings[] = {
        [PCD_ASCII] = "ASCII", [PCD_BINARY] = "binary", [PCD_COMPRESSED] = "compressed"};
    uint64_t points = 0;
    enum pcd_data data = PCD_ASCII;
    TRY(pcd_read_header(input, cloud, &points, &data));
    cloud_name_format(cloud, "%s PCD", encodings[data]);
    cloud_lay_out(cloud, data == PCD_ASCII);

    if (data == PCD_ASCII) {
        TRY(rows_read(input, cloud, points, ENCODING_TEXT));
        return rows_expect_end(input);
    }
    if (data == PCD_COMPRESSED)
        TRY(read_compressed(input, cloud, points));
    else
        TRY(rows_read(input, cloud, points, ENCODING_LITTLE_ENDIAN));
    return note_trailing_bytes(input, cloud);
}
