#include "tests/compat/cv/samples.h"

enum { GAP_BYTE = 0xa5 };

int pick(CvRNG *rng, int below)
{
    return (int)(cvRandReal(rng) * below);
}

double pick_between(CvRNG *rng, double low, double high)
{
    return low + (high - low) * cvRandReal(rng);
}

size_t count_numbers(const CvMat *mat)
{
    return (size_t)mat->rows * (size_t)mat->cols * (size_t)CV_MAT_CN(mat->type);
}

static void *place_of(const CvMat *mat, size_t index)
{
    const size_t in_row = (size_t)mat->cols * (size_t)CV_MAT_CN(mat->type);
    return CV_MAT_ELEM_PTR_FAST(*mat, index / in_row, index % in_row, CV_ELEM_SIZE1(mat->type));
}

double number_at(const CvMat *mat, size_t index)
{
    const void *place = place_of(mat, index);
    switch (CV_MAT_DEPTH(mat->type)) {
    case CV_8U:
        return *(const uint8_t *)place;
    case CV_8S:
        return *(const int8_t *)place;
    case CV_16U:
        return *(const uint16_t *)place;
    case CV_16S:
        return *(const int16_t *)place;
    case CV_32S:
        return *(const int32_t *)place;
    case CV_32F:
        return *(const float *)place;
    default:
        return *(const double *)place;
    }
}

/* An integer keeps its low bytes. */
static void set_number(const CvMat *mat, size_t index, double value)
{
    void *place = place_of(mat, index);
    if (CV_MAT_DEPTH(mat->type) == CV_64F)
        *(double *)place = value;
    else if (CV_MAT_DEPTH(mat->type) == CV_32F)
        *(float *)place = (float)value;
    else
        memcpy(place, &(int32_t){(int32_t)value}, (size_t)CV_ELEM_SIZE1(mat->type));
}

static IplImage image_around(const IplROI *roi, int type, int spare_cols)
{
    IplImage image = {
        .nSize = sizeof image,
        .nChannels = CV_MAT_CN(type),
        .depth = cvIplDepth(type),
        .width = roi->xOffset + roi->width,
        .height = roi->yOffset + roi->height,
    };
    image.widthStep = image.width * CV_ELEM_SIZE(type) + spare_cols * CV_ELEM_SIZE1(type);
    image.imageSize = image.widthStep * image.height;
    image.imageData = malloc((size_t)image.imageSize);
    if (!image.imageData)
        abort();
    memset(image.imageData, GAP_BYTE, (size_t)image.imageSize);
    return image;
}

struct sample *sample_create(CvRNG *rng, int rows, int cols, int type, double low, double high)
{
    struct sample *sample = malloc(sizeof *sample);
    if (!sample)
        abort();
    const bool has_gaps = pick(rng, 2);
    sample->roi = (IplROI){.xOffset = has_gaps ? pick(rng, 3) : 0, .width = cols, .height = rows};
    sample->roi.yOffset = pick(rng, 2);
    sample->image = image_around(&sample->roi, type, has_gaps ? 1 + pick(rng, 3) : 0);
    sample->image.roi = &sample->roi;

    CvMat *mat = &sample->mat;
    *mat = cvMat(rows, cols, type, sample->image.imageData);
    mat->step = sample->image.widthStep;
    mat->data.ptr = CV_MAT_ELEM_PTR(*mat, sample->roi.yOffset, sample->roi.xOffset);
    if (has_gaps && rows > 1)
        mat->type &= ~CV_MAT_CONT_FLAG;
    sample->array = pick(rng, 3) == 0 ? (CvArr *)&sample->image : mat;
    for (size_t i = 0; i < count_numbers(mat); i++)
        set_number(mat, i, pick_between(rng, low, high));
    return sample;
}

void sample_free(struct sample *sample)
{
    if (sample)
        free(sample->image.imageData);
    free(sample);
}

bool has_clean_gaps(const struct sample *sample)
{
    const int element_bytes = CV_ELEM_SIZE(sample->mat.type);
    for (int i = 0; i < sample->image.imageSize; i++) {
        const int row = i / sample->image.widthStep - sample->roi.yOffset;
        const int col = i % sample->image.widthStep / element_bytes - sample->roi.xOffset;
        const bool is_gap = row < 0 || col < 0 || col >= sample->roi.width;
        if (is_gap && (uchar)sample->image.imageData[i] != GAP_BYTE)
            return false;
    }
    return true;
}
