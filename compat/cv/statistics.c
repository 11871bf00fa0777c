/* cvSum, cvAvg and cvNorm. */
#include "compat/cv/arrays.h"
#include "compat/cv/originals.h"
#include "compat/cv/totals.h"
#include "support/float_mode.h"

#include <opencv2/core/core_c.h>

/* The C header has no name for it, but OpenCV takes its C++ one's. */
enum { NORM_L2_SQUARED = 5 };

static CVStatus take_mask(const CvArr *mask, struct operands *operands)
{
    if (!mask)
        return CV_StsOk;
    CV_TRY(take_array(mask, "the mask", &operands->mask));
    if (operands->mask.depth != CV_8U || operands->mask.channels != 1)
        return CV_FAIL(CV_StsBadMask, "the mask is not of the type CV_8UC1");
    return check_same_size(&operands->mask, "the mask", &operands->first, "the array");
}

static CVStatus take_masked(const CvArr *array, const CvArr *mask, struct operands *operands)
{
    *operands = (struct operands){0};
    CV_TRY(take_channels_of_interest(array, "the array", &operands->first));
    CV_TRY(check_channels(&operands->first, "the array"));
    return take_mask(mask, operands);
}

CvScalar cvSum(const CvArr *array)
{
    struct operands operands;
    struct totals sums = {0};
    const float_mode mode = float_mode_enter();
    CVStatus status = take_masked(array, NULL, &operands);
    if (status == CV_StsOk)
        status = find_totals(&operands, TERM_VALUE, &sums);
    float_mode_leave(mode);

    any_function *original = report_or_pass_on(status, __func__);
    if (original)
        return AS(cvSum, original)(array);
    return cvScalar(sums.by_channel[0], sums.by_channel[1], sums.by_channel[2], sums.by_channel[3]);
}

CvScalar cvAvg(const CvArr *array, const CvArr *mask)
{
    struct operands operands;
    CvScalar mean = {{0}};
    const float_mode mode = float_mode_enter();
    CVStatus status = take_masked(array, mask, &operands);
    if (status == CV_StsOk)
        status = find_mean(&operands, mean.val);
    float_mode_leave(mode);

    any_function *original = report_or_pass_on(status, __func__);
    return original ? AS(cvAvg, original)(array, mask) : mean;
}

static CVStatus take_second(const CvArr *second, struct operands *operands)
{
    CV_TRY(take_channels_of_interest(second, "the second array", &operands->second));
    if (operands->second.depth != operands->first.depth ||
        operands->second.channels != operands->first.channels)
        return CV_FAIL(CV_StsUnmatchedFormats, "the two arrays differ in type");
    return check_same_size(&operands->second, "the second array", &operands->first, "the first");
}

static CVStatus check_norm(int norm)
{
    const int kind = norm & CV_NORM_MASK;
    if (kind > NORM_L2_SQUARED)
        return CV_FAIL(CV_StsUnsupportedFormat, "Hamming norms are not covered");
    if (kind != CV_C && kind != CV_L1 && kind != CV_L2 && kind != NORM_L2_SQUARED)
        return CV_FAIL(CV_StsBadFlag, "%d names none of CV_C, CV_L1 and CV_L2", norm);
    return CV_StsOk;
}

static CVStatus measure(const struct operands *operands, int kind, double *length)
{
    const enum term summed = kind == CV_L1 ? TERM_SIZE : TERM_SQUARE;
    struct totals totals;
    CV_TRY(find_totals(operands, kind == CV_C ? TERM_LARGEST : summed, &totals));
    *length = 0;
    for (size_t channel = 0; channel < MOST_CHANNELS; channel++) {
        const double total = totals.by_channel[channel];
        *length = kind == CV_C ? MAX(*length, total) : *length + total;
    }
    if (kind == CV_L2)
        *length = sqrt(*length);
    return CV_StsOk;
}

static CVStatus find_norm(const CvArr *first, const CvArr *second, int norm, const CvArr *mask,
                          double *result)
{
    struct operands operands;
    const bool has_both = first && second;
    CV_TRY(take_masked(first ? first : second, mask, &operands));
    if (has_both)
        CV_TRY(take_second(second, &operands));
    CV_TRY(check_norm(norm));

    double length = 0;
    double divisor = 1;
    CV_TRY(measure(&operands, norm & CV_NORM_MASK, &length));
    if (has_both && (norm & CV_RELATIVE)) {
        const struct operands alone = {.first = operands.second, .mask = operands.mask};
        CV_TRY(measure(&alone, norm & CV_NORM_MASK, &divisor));
        divisor += DBL_EPSILON;
    }
    *result = length / divisor;
    return CV_StsOk;
}

double cvNorm(const CvArr *first, const CvArr *second, int norm, const CvArr *mask)
{
    double result = 0;
    const float_mode mode = float_mode_enter();
    const CVStatus status = find_norm(first, second, norm, mask, &result);
    float_mode_leave(mode);

    any_function *original = report_or_pass_on(status, __func__);
    return original ? AS(cvNorm, original)(first, second, norm, mask) : result;
}
