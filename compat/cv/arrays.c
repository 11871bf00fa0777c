#include "compat/cv/arrays.h"

#include "compat/cv/kernels/params.h"

#include <pointcell_cv/headers.h>

static CVStatus take_with_coi(const CvArr *array, const char *name, struct grid *grid, int *coi)
{
    CvMat mat;
    const pcell_cv_fault fault = pcell_cv_read_header(array, &mat, coi);
    if (fault.status != CV_StsOk)
        return CV_FAIL(fault.status, "%s %s", name, fault.words);
    *grid = grid_packed(mat.data.ptr, (size_t)mat.rows, (size_t)mat.cols,
                        (size_t)CV_MAT_CN(mat.type), CV_MAT_DEPTH(mat.type));
    grid->row_stride = (size_t)mat.step;
    if (!grid->data && grid_elements(grid) > 0)
        return CV_FAIL(CV_StsNullPtr, "%s has no data", name);
    return CV_StsOk;
}

CVStatus take_array(const CvArr *array, const char *name, struct grid *grid)
{
    int coi = 0;
    CV_TRY(take_with_coi(array, name, grid, &coi));
    if (coi != 0)
        return CV_FAIL(CV_BadCOI, "%s has a channel of interest, which this call does not take",
                       name);
    return CV_StsOk;
}

CVStatus take_channels_of_interest(const CvArr *array, const char *name, struct grid *grid)
{
    int coi = 0;
    CV_TRY(take_with_coi(array, name, grid, &coi));
    if (coi != 0 && grid->data) {
        grid->data += (size_t)(coi - 1) * grid->channel_stride;
        grid->channels = 1;
    }
    return CV_StsOk;
}

static CVStatus convert_rows(const struct grid *from, const struct grid *to)
{
    double *numbers = allocate_items(from->cols * from->channels, sizeof *numbers);
    if (!numbers)
        return CV_StsNoMem;
    for (size_t row = 0; row < from->rows; row++) {
        const struct grid from_row = grid_row(*from, row);
        const struct grid to_row = grid_row(*to, row);
        grid_read(&from_row, numbers);
        grid_write(&to_row, numbers);
    }
    free(numbers);
    return CV_StsOk;
}

static CVStatus copy_rows(const struct grid *from, const struct grid *to)
{
    if (from->depth != to->depth)
        return convert_rows(from, to);
    for (size_t row = 0; row < from->rows; row++)
        memcpy(grid_at(to, row, 0), grid_at(from, row, 0), to->row_stride);
    return CV_StsOk;
}

CVStatus replace_by_copy(struct grid *grid, int depth)
{
    struct grid copy = grid_packed(NULL, grid->rows, grid->cols, grid->channels, depth);
    copy.data = allocate_items(copy.rows, copy.row_stride);
    const CVStatus status = copy.data ? copy_rows(grid, &copy) : CV_StsNoMem;
    if (status == CV_StsOk)
        *grid = copy;
    else
        free(copy.data);
    return status;
}

CVStatus check_channels(const struct grid *grid, const char *name)
{
    if (grid->channels > MOST_CHANNELS)
        return CV_FAIL(CV_StsUnsupportedFormat, "%s has %zu channels, but may have at most %d",
                       name, grid->channels, MOST_CHANNELS);
    return CV_StsOk;
}

CVStatus check_same_size(const struct grid *grid, const char *name, const struct grid *model,
                         const char *model_name)
{
    if (grid->rows != model->rows || grid->cols != model->cols)
        return CV_FAIL(CV_StsUnmatchedSizes, "%s is %zu x %zu, but %s is %zu x %zu", name,
                       grid->rows, grid->cols, model_name, model->rows, model->cols);
    return CV_StsOk;
}
