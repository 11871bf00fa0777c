#include "formats/cloud.h"

#include "formats/colors.h"
#include "formats/las/file.h"
#include "formats/listing.h"
#include "support/memory.h"
#include "support/view.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void place(pcell_cloud *cloud, struct column *field, pcell_type type)
{
    field->stored_type = type;
    field->offset = cloud->record_bytes;
    cloud->record_bytes += field->count * pcell_type_bytes(type);
}

/* Places a position or a normal, if there is one. It is float only if all its parts are. */
static void place_vector(pcell_cloud *cloud, enum role role, bool may_be_float)
{
    struct column *parts[3];
    for (size_t axis = 0; axis < 3; axis++) {
        parts[axis] = columns_find(&cloud->columns, role, axis);
        if (!parts[axis])
            return;
        may_be_float = may_be_float && parts[axis]->type == PCELL_FLOAT32;
    }
    for (size_t axis = 0; axis < 3; axis++)
        place(cloud, parts[axis], may_be_float ? PCELL_FLOAT32 : PCELL_FLOAT64);
}

static void place_attributes(pcell_cloud *cloud, bool viewed)
{
    const struct color_channels channels = colors_find(&cloud->columns);
    for (size_t i = 0; i < cloud->columns.count; i++) {
        struct column *column = &cloud->columns.items[i];
        const bool is_unplaced = column_is_attribute(column) || column->kind == COLUMN_TEXT;
        if (is_unplaced && colors_include(&channels, column) == viewed)
            place(cloud, column, column->type);
    }
}

void cloud_lay_out(pcell_cloud *cloud, bool from_text)
{
    place_vector(cloud, ROLE_POSITION, !from_text);
    place_vector(cloud, ROLE_NORMAL, true);
    place_attributes(cloud, true);
    cloud->viewed_bytes = cloud->record_bytes;
    place_attributes(cloud, false);
}

pcell_status cloud_reserve(pcell_cloud *cloud, uint64_t capacity)
{
    if (capacity <= cloud->capacity)
        return PCELL_OK;
    const size_t count = capacity < SIZE_MAX ? (size_t)capacity : SIZE_MAX;
    /* Only a first block can have huge pages, which halve the time to read a binary file. */
    char *records = cloud->records ? memory_resize(cloud->records, count, cloud->record_bytes)
                                   : memory_aligned(count, cloud->record_bytes);
    if (!records)
        return PCELL_ERROR_MEMORY;
    cloud->records = records;
    cloud->capacity = count;
    return PCELL_OK;
}

pcell_status cloud_append(pcell_cloud *cloud, size_t count, char **first)
{
    if (count > cloud->capacity - cloud->count)
        TRY(cloud_reserve(cloud, cloud->count + cloud->count / 2 + count));
    *first = cloud->records + cloud->count * cloud->record_bytes;
    cloud->count += count;
    return PCELL_OK;
}

void cloud_name_format(pcell_cloud *cloud, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cloud->format, sizeof cloud->format, format, arguments);
    va_end(arguments);
}

void cloud_note_left_out(pcell_cloud *cloud, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    listing_add(cloud->left_out, sizeof cloud->left_out, format, arguments);
    va_end(arguments);
}

static void fill_field(pcell_cloud *cloud, size_t offset, size_t bytes, const char *from,
                       size_t stride)
{
    bytes_copy(cloud->records + offset, cloud->record_bytes, from, stride, bytes, cloud->count);
}

void cloud_fill_colors(pcell_cloud *cloud, pcell_colors colors)
{
    const size_t bytes = colors.channels * pcell_type_bytes(colors.type);
    const size_t offset = cloud->record_bytes - bytes;
    fill_field(cloud, offset, bytes, colors.data, colors.stride);
    cloud->colors = colors;
    cloud->colors.data = cloud->records + offset;
    cloud->colors.stride = cloud->record_bytes;
}

static pcell_status add_color_columns(struct columns *columns, pcell_points *points)
{
    TRY(view_check_colors(points, "points"));
    if (points->colors.channels == 1)
        return columns_add(columns, span_of("intensity"), points->colors.type);
    return columns_add_triple(columns, ROLE_COLOR, points->colors.type);
}

static pcell_status copy_points(pcell_cloud *cloud, pcell_points points)
{
    TRY(columns_add_triple(&cloud->columns, ROLE_POSITION, points.type));
    if (points.colors.data)
        TRY(add_color_columns(&cloud->columns, &points));
    cloud_lay_out(cloud, false);
    TRY(cloud_reserve(cloud, points.count));
    cloud->count = points.count;
    cloud->width = points.width;
    fill_field(cloud, 0, view_row_bytes(points.type), points.data, points.stride);
    if (points.colors.data && points.count > 0)
        cloud_fill_colors(cloud, points.colors);
    return PCELL_OK;
}

pcell_status cloud_hand_over(pcell_status status, pcell_cloud **cloud)
{
    if (status != PCELL_OK) {
        pcell_cloud_free(*cloud);
        *cloud = NULL;
    }
    return status;
}

pcell_status pcell_cloud_create(pcell_points points, pcell_cloud **cloud)
{
    if (!cloud)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_cloud_create: the cloud pointer is NULL");
    *cloud = NULL;
    TRY(view_check(&points, "points"));
    *cloud = memory_zeroed(1, sizeof **cloud);
    if (!*cloud)
        return PCELL_ERROR_MEMORY;
    return cloud_hand_over(copy_points(*cloud, points), cloud);
}

void pcell_cloud_free(pcell_cloud *cloud)
{
    if (!cloud)
        return;
    columns_clear(&cloud->columns);
    source_close(&cloud->file.source);
    las_file_free(cloud->las);
    memory_free(cloud->records);
    memory_free(cloud->color_copy);
    memory_free(cloud);
}

static pcell_points vector_view(const pcell_cloud *cloud, enum role role)
{
    const struct column *first = columns_find(&cloud->columns, role, 0);
    if (!first)
        return pcell_points_f32(NULL, 0);
    return (pcell_points){.data = cloud->records ? cloud->records + first->offset : NULL,
                          .count = cloud->count,
                          .stride = cloud->record_bytes,
                          .type = first->stored_type};
}

pcell_points pcell_cloud_points(const pcell_cloud *cloud)
{
    pcell_points points = vector_view(cloud, ROLE_POSITION);
    points.colors = cloud->colors;
    points.width = cloud->width;
    return points;
}

pcell_points pcell_cloud_normals(const pcell_cloud *cloud)
{
    return vector_view(cloud, ROLE_NORMAL);
}

bool pcell_cloud_has_color(const pcell_cloud *cloud)
{
    return columns_find(&cloud->columns, ROLE_COLOR, 0) ||
           columns_find(&cloud->columns, ROLE_PACKED_COLOR, 0);
}

size_t pcell_cloud_field_count(const pcell_cloud *cloud)
{
    size_t count = 0;
    for (size_t i = 0; i < cloud->columns.count; i++)
        count += column_is_kept(&cloud->columns.items[i]);
    return count;
}

const char *pcell_cloud_field_name(const pcell_cloud *cloud, size_t field)
{
    size_t passed = 0;
    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        if (!column_is_kept(column))
            continue;
        if (passed == field)
            return column->name;
        passed++;
    }
    return NULL;
}

const char *pcell_cloud_left_out(const pcell_cloud *cloud)
{
    return cloud->left_out;
}

const char *pcell_cloud_format(const pcell_cloud *cloud)
{
    return cloud->format;
}

const char *pcell_cloud_coordinate_system(const pcell_cloud *cloud)
{
    return cloud->coordinate_system;
}

const char *pcell_cloud_unit(const pcell_cloud *cloud)
{
    return cloud->unit ? cloud->unit : "";
}
