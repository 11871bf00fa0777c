#include "host/downsample.h"

#include "support/error.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

enum { ROWS_PER_BUCKET = 4096 };

/* A grid is coarse with this many rows for each squared cell of the radius: about 8 to a cell. */
enum { COARSE_ROWS = 50 };

/* Beyond this, a double no longer tells a cell's number from the next. */
static const double LARGEST_BASE = 0x1p50;

struct gathering {
    struct voxel_grid grid;
    pcell_buffer *voxels;
    pcell_buffer *starts;
    void *sparse_room; /* What `voxels` wraps, or NULL. */
};

static pcell_status refuse_size(const struct cloud *cloud, double size)
{
    return FAIL(PCELL_ERROR_ARGUMENT,
                "%s: a voxel of %g is too small for these coordinates: points may lie at most 2^30 "
                "cells from the middle of the cloud",
                cloud->name, size);
}

struct voxel_frame upright_frame(double size)
{
    return (struct voxel_frame){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .size = size};
}

struct voxel_frame skew_frame(const double origin[3], double size, int slant)
{
    static const double axes[2][3][3] = {
        {{2, 3, 6}, {3, -6, 2}, {6, 2, -3}},
        {{6, 2, -9}, {7, 6, 6}, {-6, 9, -2}},
    };
    static const double lengths[2] = {7, 11};

    struct voxel_frame frame = {.size = size};
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            frame.axes[axis][i] = axes[slant][axis][i] / lengths[slant];
        /* Faces through the origin, which has the cloud's own coordinates, could meet its points.
         */
        frame.anchor[axis] = origin[axis] - size * (M_SQRT2 - 1);
    }
    return frame;
}

static pcell_status lay_grid(const struct cloud *cloud, struct voxel_grid *grid)
{
    const struct voxel_frame *frame = &grid->frame;
    const size_t buckets = cloud->count / ROWS_PER_BUCKET + 1;
    grid->buckets = buckets < VOXEL_MOST_BUCKETS ? (uint32_t)buckets : VOXEL_MOST_BUCKETS;
    for (int axis = 0; axis < 3; axis++) {
        double base = 0;
        for (int i = 0; i < 3; i++)
            base += frame->axes[axis][i] * (cloud->origin[i] - frame->anchor[i]) / frame->size;
        if (!(fabs(base) < LARGEST_BASE))
            return refuse_size(cloud, frame->size);
        grid->base[axis] = (double)(int64_t)base;
    }
    return PCELL_OK;
}

/* Each segment has room for a voxel for every row. On a coarse grid it uses little of that, and
 * huge pages would have the system clear all the rest. */
static pcell_status make_room(const struct cloud *cloud, struct gathering *gathering)
{
    const size_t bytes = cloud->rows.view.count * sizeof(struct voxel);
    const double cells_per_radius = cloud->radius / gathering->grid.frame.size;
    if (COARSE_ROWS * cells_per_radius * cells_per_radius > (double)cloud->count)
        return pcell_buffer_create(bytes, &gathering->voxels);
    gathering->sparse_room = memory_resize(NULL, bytes, 1);
    if (!gathering->sparse_room)
        return PCELL_ERROR_MEMORY;
    return pcell_buffer_wrap(gathering->sparse_room, bytes, &gathering->voxels);
}

static pcell_status gather(pcell_lease *lease, const struct cloud *cloud,
                           struct gathering *gathering)
{
    const size_t starts = rows_segments(&cloud->rows) * (gathering->grid.buckets + 1);
    TRY(make_room(cloud, gathering));
    TRY(pcell_buffer_create(starts * sizeof(uint32_t), &gathering->starts));
    const pcell_status status = run_voxel_gather(
        lease, &cloud->rows, cloud->usable, &gathering->grid, gathering->voxels, gathering->starts);
    return status == PCELL_ERROR_CODELET ? refuse_size(cloud, gathering->grid.frame.size) : status;
}

static void size_buckets(const struct gathering *gathering, size_t segments,
                         struct bucket_sizes *sizes)
{
    const size_t buckets = gathering->grid.buckets;
    const uint32_t *starts = pcell_buffer_read(gathering->starts);
    *sizes = (struct bucket_sizes){0};
    for (size_t segment = 0; segment < segments; segment++)
        for (size_t bucket = 0; bucket <= buckets; bucket++)
            sizes->before[bucket] += *starts++;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        const uint32_t size = sizes->before[bucket + 1] - sizes->before[bucket];
        sizes->largest = size > sizes->largest ? size : sizes->largest;
    }
}

static pcell_status merge(pcell_lease *lease, const struct gathering *gathering, size_t segments,
                          struct centroids *centroids)
{
    const size_t buckets = gathering->grid.buckets;
    struct bucket_sizes sizes;
    size_buckets(gathering, segments, &sizes);
    uint64_t counts[VOXEL_MOST_BUCKETS];
    const size_t stride = centroid_width(&gathering->grid) * sizeof(double);
    TRY(pcell_buffer_create(sizes.before[buckets] * stride, &centroids->buffer));
    TRY(run_voxel_merge(lease, &gathering->grid, segments, gathering->voxels, gathering->starts,
                        &sizes, centroids->buffer, counts));

    /* Each bucket had room for its voxels as they were before merging. */
    char *rows = pcell_buffer_write(centroids->buffer);
    size_t count = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        memmove(rows + count * stride, rows + sizes.before[bucket] * stride,
                counts[bucket] * stride);
        count += counts[bucket];
    }
    centroids->points = pcell_points_of(rows, count, PCELL_FLOAT64);
    centroids->points.stride = stride;
    if (gathering->grid.has_brightness)
        centroids->points.colors =
            (pcell_colors){rows + sizeof(double[3]), stride, PCELL_FLOAT64, 1};
    return PCELL_OK;
}

static pcell_status average(pcell_lease *lease, const struct cloud *cloud, struct voxel_grid grid,
                            struct centroids *centroids)
{
    *centroids = (struct centroids){0};
    struct gathering gathering = {.grid = grid};
    TRY(lay_grid(cloud, &gathering.grid));
    pcell_status status = gather(lease, cloud, &gathering);
    if (status == PCELL_OK)
        status = merge(lease, &gathering, rows_segments(&cloud->rows), centroids);
    pcell_buffer_free(gathering.voxels);
    memory_free(gathering.sparse_room);
    pcell_buffer_free(gathering.starts);
    return status;
}

pcell_status downsample(pcell_lease *lease, const struct cloud *cloud, struct voxel_frame frame,
                        struct centroids *centroids)
{
    return average(lease, cloud, (struct voxel_grid){.frame = frame}, centroids);
}

pcell_status downsample_shaded(pcell_lease *lease, const struct cloud *cloud,
                               struct voxel_frame frame, struct centroids *centroids)
{
    const struct voxel_grid grid = {.frame = frame, .has_brightness = true};
    return average(lease, cloud, grid, centroids);
}

struct tinted_centroid {
    double at[3];
    double channels[3];
};

static pcell_status make_tinted(size_t count, struct centroids *tinted)
{
    const size_t stride = sizeof(struct tinted_centroid);
    TRY(pcell_buffer_create(count * stride, &tinted->buffer));
    const struct tinted_centroid *rows = pcell_buffer_read(tinted->buffer);
    tinted->points = pcell_points_of(rows, count, PCELL_FLOAT64);
    tinted->points.stride = stride;
    tinted->points.colors = (pcell_colors){rows->channels, stride, PCELL_FLOAT64, 3};
    return PCELL_OK;
}

static pcell_status take_channel(const struct centroids *shaded, size_t channel,
                                 struct centroids *tinted)
{
    if (!tinted->buffer)
        TRY(make_tinted(shaded->points.count, tinted));
    const double(*from)[4] = shaded->points.data;
    struct tinted_centroid *to = pcell_buffer_write(tinted->buffer);
    for (size_t i = 0; i < shaded->points.count; i++) {
        memcpy(to[i].at, from[i], sizeof to[i].at);
        to[i].channels[channel] = from[i][3];
    }
    return PCELL_OK;
}

/* Each channel is averaged as a brightness. The centroids come in the same order every time. */
pcell_status downsample_tinted(pcell_lease *lease, const struct cloud *cloud,
                               struct voxel_frame frame, struct centroids *centroids)
{
    const pcell_colors colors = cloud->rows.view.colors;
    if (colors.channels == 1)
        return downsample_shaded(lease, cloud, frame, centroids);

    *centroids = (struct centroids){0};
    pcell_status status = PCELL_OK;
    for (size_t channel = 0; channel < 3 && status == PCELL_OK; channel++) {
        struct cloud grey = *cloud;
        grey.rows.view.colors.data =
            (const char *)colors.data + channel * pcell_type_bytes(colors.type);
        grey.rows.view.colors.channels = 1;
        struct centroids shaded;
        status = downsample_shaded(lease, &grey, frame, &shaded);
        if (status == PCELL_OK)
            status = take_channel(&shaded, channel, centroids);
        pcell_buffer_free(shaded.buffer);
    }
    return status;
}
