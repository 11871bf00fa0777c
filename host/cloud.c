#include "host/cloud.h"

#include "host/statistics.h"
#include "support/error.h"
#include "support/view.h"

#include <math.h>

enum { MOST_ROWS = INT32_MAX - ROWS_SEGMENT };

/* Adds up the segments' counts. A single (0, 0, 0) is a point like any other. */
static void count_usable(struct cloud *cloud, const struct survey_counts *counts)
{
    const size_t segments = rows_segments(&cloud->rows);
    size_t zeros = 0;
    for (size_t segment = 0; segment < segments; segment++)
        zeros += counts[segment].zeros;

    uint64_t *usable = pcell_buffer_write(cloud->usable);
    uint32_t *starts = pcell_buffer_write(cloud->starts);
    for (size_t segment = 0; segment < segments; segment++) {
        starts[segment] = (uint32_t)cloud->count;
        cloud->count += counts[segment].usable;
        if (zeros == 1 && counts[segment].zeros == 1) {
            const size_t row = segment * ROWS_SEGMENT + counts[segment].last_zero;
            usable[row / USABLE_WORD_BITS] |= (uint64_t)1 << (row % USABLE_WORD_BITS);
            cloud->count++;
        }
    }
}

static size_t segment_of_rank(const struct cloud *cloud, size_t rank)
{
    const uint32_t *starts = pcell_buffer_read(cloud->starts);
    size_t low = 0;
    size_t high = rows_segments(&cloud->rows);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (starts[middle] <= rank)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The row that has `rank` usable rows before it. */
static size_t row_of_rank(const struct cloud *cloud, size_t rank)
{
    if (cloud->count == cloud->rows.view.count)
        return rank;
    const uint64_t *usable = pcell_buffer_read(cloud->usable);
    const uint32_t *starts = pcell_buffer_read(cloud->starts);
    const size_t segment = segment_of_rank(cloud, rank);
    size_t word = segment * ROWS_SEGMENT / USABLE_WORD_BITS;
    rank -= starts[segment];
    while (rank >= (size_t)__builtin_popcountll(usable[word]))
        rank -= (size_t)__builtin_popcountll(usable[word++]);

    uint64_t bits = usable[word];
    for (; rank > 0; rank--)
        bits &= bits - 1;
    return word * USABLE_WORD_BITS + (size_t)__builtin_ctzll(bits);
}

static void measure(struct cloud *cloud)
{
    const size_t count = sample_size(cloud->count);
    double points[SAMPLE_SIZE][3];
    for (size_t i = 0; i < count; i++)
        view_read(cloud->rows.view, row_of_rank(cloud, sample_position(i, cloud->count)),
                  points[i]);

    double values[SAMPLE_SIZE];
    double distances[SAMPLE_SIZE] = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++)
            values[i] = points[i][axis];
        cloud->origin[axis] = value_of_rank(values, count, count / 2);
        for (size_t i = 0; i < count; i++) {
            const double offset = points[i][axis] - cloud->origin[axis];
            distances[i] += offset * offset;
        }
    }

    /* Where most points coincide, the rest give the size. */
    double radius = sqrt(value_of_rank(distances, count, 3 * count / 4));
    if (radius == 0)
        radius = sqrt(value_of_rank(distances, count, count - 1));
    if (radius > 0)
        cloud->radius = radius < COORDINATE_LIMIT ? radius : COORDINATE_LIMIT;
}

static pcell_status survey(pcell_lease *lease, pcell_points points, struct cloud *cloud)
{
    const char *name = cloud->name;
    TRY(view_check(&points, name));
    if (points.count > MOST_ROWS)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: %zu points are more than the limit of %d", name,
                    points.count, MOST_ROWS);
    cloud->rows.view = points;
    const size_t segments = rows_segments(&cloud->rows);
    TRY(pcell_buffer_wrap(points.data, view_bytes(points), &cloud->rows.buffer));
    TRY(pcell_buffer_create(segments * SEGMENT_BITMAP_BYTES, &cloud->usable));
    TRY(pcell_buffer_create(segments * sizeof(uint32_t), &cloud->starts));

    pcell_buffer *counts = NULL;
    TRY(pcell_buffer_create(segments * sizeof(struct survey_counts), &counts));
    const pcell_status status = run_survey(lease, &cloud->rows, cloud->usable, counts);
    if (status == PCELL_OK)
        count_usable(cloud, pcell_buffer_read(counts));
    pcell_buffer_free(counts);
    if (cloud->count > 0)
        measure(cloud);
    return status;
}

pcell_status cloud_survey(pcell_lease *lease, pcell_points points, const char *name,
                          struct cloud *cloud)
{
    *cloud = (struct cloud){.name = name, .radius = 1};
    return survey(lease, points, cloud);
}

pcell_status cloud_survey_finite(pcell_lease *lease, pcell_points points, const char *name,
                                 struct cloud *cloud)
{
    *cloud = (struct cloud){.name = name, .rows.keeps_zeros = true, .radius = 1};
    return survey(lease, points, cloud);
}

static bool is_beyond(const struct cloud *cloud, size_t row, double distance)
{
    double point[3];
    view_read(cloud->rows.view, row, point);
    double squares = 0;
    for (int axis = 0; axis < 3; axis++)
        squares += (point[axis] - cloud->origin[axis]) * (point[axis] - cloud->origin[axis]);
    return squares > distance * distance;
}

void cloud_skip_beyond(struct cloud *cloud, double distance)
{
    uint64_t *usable = pcell_buffer_write(cloud->usable);
    uint32_t *starts = pcell_buffer_write(cloud->starts);
    cloud->count = 0;
    for (size_t row = 0; row < cloud->rows.view.count; row++) {
        if (row % ROWS_SEGMENT == 0)
            starts[row / ROWS_SEGMENT] = (uint32_t)cloud->count;
        if (is_beyond(cloud, row, distance))
            usable[row / USABLE_WORD_BITS] &= ~((uint64_t)1 << (row % USABLE_WORD_BITS));
        cloud->count += row_is_usable(usable, row);
    }
    if (cloud->count > 0)
        measure(cloud);
}

void cloud_free(struct cloud *cloud)
{
    pcell_buffer_free(cloud->rows.buffer);
    pcell_buffer_free(cloud->usable);
    pcell_buffer_free(cloud->starts);
    *cloud = (struct cloud){0};
}
