/* The dot products of all pairs of rows of packed doubles, in tiles that share their loads. */
#include "compat/cv/kernels/kernels.h"
#include "kernels/simd.h"

/* Column c goes to running total c mod DOT_TOTALS, whatever the vectors' width. */
enum { DOT_TOTALS = 8 };

/* Columns at a time. A narrow vector passes over them once for each part of the totals. */
enum { STRETCH = 512 };

typedef double tile_totals[GRAM_TILE][GRAM_TILE][DOT_TOTALS];

/* A tile that hangs over the edge repeats the last row. */
static void find_rows(const struct grid *grid, size_t first, const double *rows[GRAM_TILE])
{
    for (size_t i = 0; i < GRAM_TILE; i++)
        rows[i] = (const double *)grid_at(grid, MIN(first + i, grid->rows - 1), 0);
}

static void add_lanes(const double *const *a, const double *const *b, size_t first, size_t end,
                      tile_totals totals)
{
    const size_t lane = first % DOT_TOTALS;
    vdouble sums[GRAM_TILE * GRAM_TILE];
    UNROLL
    for (size_t i = 0; i < GRAM_TILE * GRAM_TILE; i++)
        sums[i] = vdouble_load(&totals[i / GRAM_TILE][i % GRAM_TILE][lane]);
    for (size_t col = first; col < end; col += DOT_TOTALS) {
        UNROLL
        for (size_t i = 0; i < GRAM_TILE * GRAM_TILE; i++)
            sums[i] += vdouble_load(a[i / GRAM_TILE] + col) * vdouble_load(b[i % GRAM_TILE] + col);
    }
    UNROLL
    for (size_t i = 0; i < GRAM_TILE * GRAM_TILE; i++)
        vstore(&totals[i / GRAM_TILE][i % GRAM_TILE][lane], (vfloat)sums[i]);
}

static double finish_dot(const double *totals, const double *a, const double *b, size_t first,
                         size_t end)
{
    double sum = 0;
    for (size_t lane = 0; lane < DOT_TOTALS; lane++)
        sum += totals[lane];
    for (size_t col = first; col < end; col++)
        sum += a[col] * b[col];
    return sum;
}

/* Fills a tile and its mirror image. */
static void fill_tile(const struct grid *vectors, size_t top, size_t left, double *products)
{
    const double *a[GRAM_TILE];
    const double *b[GRAM_TILE];
    find_rows(vectors, top, a);
    find_rows(vectors, left, b);

    tile_totals totals = {0};
    const size_t whole = vectors->cols / DOT_TOTALS * DOT_TOTALS;
    for (size_t first = 0; first < whole; first += STRETCH)
        for (size_t lane = 0; lane < DOT_TOTALS; lane += DOUBLE_LANES)
            add_lanes(a, b, first + lane, MIN(first + STRETCH, whole), totals);

    const size_t size = vectors->rows;
    for (size_t i = 0; i < MIN(GRAM_TILE, size - top); i++) {
        for (size_t j = 0; j < MIN(GRAM_TILE, size - left); j++) {
            const double dot = finish_dot(totals[i][j], a[i], b[j], whole, vectors->cols);
            products[(top + i) * size + left + j] = dot;
            products[(left + j) * size + top + i] = dot;
        }
    }
}

uint64_t KERNEL(gram)(const struct operands *operands, const pcell_segment *segment, void *record)
{
    (void)record;
    const size_t across = (operands->first.rows + GRAM_TILE - 1) / GRAM_TILE;
    for (size_t tile = segment->first; tile < segment->first + segment->count; tile++) {
        const size_t top = tile / across * GRAM_TILE;
        const size_t left = tile % across * GRAM_TILE;
        if (left <= top)
            fill_tile(&operands->first, top, left, (double *)operands->output.data);
    }
    return 0;
}
