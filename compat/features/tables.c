#include "compat/features/tables.h"

CVStatus take_table(const CvArr *array, const char *name, struct grid *table)
{
    CV_TRY(take_array(array, name, table));
    *table = grid_single_channel(*table);
    return CV_StsOk;
}

CVStatus take_column(const CvArr *array, const char *name, struct grid *column)
{
    CV_TRY(take_array(array, name, column));
    if (column->channels != 1 || (column->rows != 1 && column->cols != 1))
        return CV_FAIL(CV_StsBadSize, "%s must be a row or a column of one channel", name);
    if (column->cols != 1)
        *column = grid_transposed(*column);
    return CV_StsOk;
}

CVStatus take_square(const CvArr *array, const char *name, size_t side, struct grid *square)
{
    CV_TRY(take_table(array, name, square));
    CV_TRY(check_is_real(square, name));
    return check_shape(square, name, side, side);
}

static const char *depth_name(int depth)
{
    static const char *const names[] = {"8U", "8S", "16U", "16S", "32S", "32F", "64F"};
    return names[depth];
}

CVStatus check_is_real(const struct grid *grid, const char *name)
{
    if (grid->depth != CV_32F && grid->depth != CV_64F)
        return CV_FAIL(CV_StsUnsupportedFormat, "%s must be 32F or 64F, not %s", name,
                       depth_name(grid->depth));
    return CV_StsOk;
}

CVStatus check_depth(const struct grid *grid, const char *name, int depth)
{
    if (grid->depth != depth)
        return CV_FAIL(CV_StsUnmatchedFormats, "%s must be %s, not %s", name, depth_name(depth),
                       depth_name(grid->depth));
    return CV_StsOk;
}

CVStatus check_shape(const struct grid *table, const char *name, size_t rows, size_t cols)
{
    if (table->rows != rows || table->cols != cols)
        return CV_FAIL(CV_StsUnmatchedSizes, "%s must be %zu x %zu, not %zu x %zu", name, rows,
                       cols, table->rows, table->cols);
    return CV_StsOk;
}

pcell_vectors table_vectors(const struct grid *table)
{
    static const pcell_type types[] = {[CV_8U] = PCELL_UINT8,
                                       [CV_32S] = PCELL_UINT32,
                                       [CV_32F] = PCELL_FLOAT32,
                                       [CV_64F] = PCELL_FLOAT64};
    pcell_vectors vectors =
        pcell_vectors_of(table->data, table->rows, table->cols, types[table->depth]);
    vectors.stride = table->row_stride;
    return vectors;
}
