/* Plain references and known answers, which need no OpenCV. */
#include "tests/common/harness.h"
#include "tests/compat/cv/samples.h"

#include <pointcell_cv/lease.h>

enum { SEEDS = 40, ISAS = PCELL_ISA_AVX512 + 1 };

static struct sample *any_sample(CvRNG *rng, int depth)
{
    const int type = CV_MAKETYPE(depth, 1 + pick(rng, 4));
    const int rows = 1 + pick(rng, 120);
    return sample_create(rng, rows, 1 + pick(rng, 150), type, -100, 100);
}

START_TEST(random_numbers_are_the_known_ones)
{
    uchar bytes[4];
    int integers[4];
    CvMat mat = cvMat(1, 4, CV_8UC1, bytes);
    CvRNG rng = cvRNG(12345);
    cvRandArr(&rng, &mat, CV_RAND_UNI, cvRealScalar(0), cvRealScalar(256));
    ck_assert_mem_eq(bytes, ((uchar[]){58, 237, 174, 40}), sizeof bytes);

    mat = cvMat(1, 4, CV_32SC1, integers);
    rng = cvRNG(12345);
    cvRandArr(&rng, &mat, CV_RAND_UNI, cvRealScalar(0), cvRealScalar(1000));
    ck_assert_mem_eq(integers, ((int[]){634, 663, 983, 631}), sizeof integers);
}

START_TEST(jumping_ahead_is_stepping)
{
    CvRNG rng = cvRNG(_i + 77);
    struct sample *sample = any_sample(&rng, CV_32S);
    const unsigned width = 1000 + (unsigned)pick(&rng, 1 << 30);
    CvRNG stepped = rng;
    cvRandArr(&rng, sample->array, CV_RAND_UNI, cvScalarAll(-5), cvScalarAll(width - 5.0));
    for (size_t i = 0; i < count_numbers(&sample->mat); i++)
        if (number_at(&sample->mat, i) != cvRandInt(&stepped) % width - 5.0)
            ck_abort_msg("number %zu is wrong", i);
    ck_assert_uint_eq(rng, stepped);
    sample_free(sample);
}

START_TEST(normal_numbers_have_their_mean_and_deviation)
{
    enum { COUNT = 200000 };
    static float numbers[COUNT];
    CvMat mat = cvMat(COUNT, 1, CV_32FC1, numbers);
    cvRandArr(NULL, &mat, CV_RAND_NORMAL, cvRealScalar(0), cvRealScalar(3));
    ck_assert_double_eq_tol(cvAvg(&mat, NULL).val[0], 0, 0.03);
    ck_assert_double_eq_tol(cvNorm(&mat, NULL, CV_L2, NULL) / sqrt(COUNT), 3, 0.03);
    ck_assert_double_gt(cvNorm(&mat, NULL, CV_C, NULL), 3 * 3.45); /* The tail. */
}

START_TEST(totals_are_the_plain_ones)
{
    CvRNG rng = cvRNG(_i + 77);
    struct sample *sample = any_sample(&rng, _i % (CV_64F + 1));
    struct sample *mask = sample_create(&rng, sample->mat.rows, sample->mat.cols, CV_8UC1, 0, 3);
    const size_t channels = (size_t)CV_MAT_CN(sample->mat.type);
    double sums[4] = {0};
    double squares = 0;
    double largest = 0;
    for (size_t i = 0; i < count_numbers(&sample->mat); i++) {
        const double number = number_at(&sample->mat, i);
        sums[i % channels] += number;
        squares += number_at(&mask->mat, i / channels) != 0 ? number * number : 0;
        largest = fmax(largest, fabs(number));
    }
    for (size_t channel = 0; channel < 4; channel++)
        ck_assert_double_eq_tol(cvSum(sample->array).val[channel], sums[channel], 1e-7);
    ck_assert_double_eq_tol(cvNorm(sample->array, NULL, CV_L2, mask->array), sqrt(squares), 1e-7);
    ck_assert_double_eq(cvNorm(sample->array, NULL, CV_C, NULL), largest);
    sample_free(sample);
    sample_free(mask);
}

START_TEST(maps_are_the_plain_ones)
{
    CvRNG rng = cvRNG(_i + 77);
    struct sample *source = any_sample(&rng, CV_32F + _i % 2);
    const size_t from = (size_t)CV_MAT_CN(source->mat.type);
    const size_t to = 1 + (size_t)pick(&rng, 4);
    const int type = CV_MAKETYPE(source->mat.type, (int)to);
    struct sample *mapped = sample_create(&rng, source->mat.rows, source->mat.cols, type, 0, 0);
    struct sample *matrix = sample_create(&rng, (int)to, (int)from + 1, CV_64FC1, -1, 1);
    cvTransform(source->array, mapped->array, &matrix->mat, NULL);
    for (size_t i = 0; i < count_numbers(&mapped->mat); i++) {
        const size_t row = i % to * (from + 1);
        double sum = number_at(&matrix->mat, row + from);
        for (size_t j = 0; j < from; j++)
            sum += number_at(&matrix->mat, row + j) * number_at(&source->mat, i / to * from + j);
        if (!(fabs(number_at(&mapped->mat, i) - sum) < (_i % 2 ? 1e-12 : 1e-4)))
            ck_abort_msg("number %zu is wrong", i);
    }
    sample_free(source);
    sample_free(mapped);
    sample_free(matrix);
}

static uchar plain_channel(const float row[4], const uchar pixel[3])
{
    float sum = row[0] * (float)pixel[0];
    sum += row[1] * (float)pixel[1];
    sum += row[2] * (float)pixel[2];
    sum += row[3];
    return isnan(sum) ? 0 : (uchar)rintf(fminf(fmaxf(sum, 0), 255));
}

static void transform_in_place(pcell_isa isa, CvMat *image, const CvMat *matrix)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.isa = isa;
    pcell_lease *lease = NULL;
    assert_ok(pcell_lease_allocate(&options, &lease));
    pcell_cv_use_lease(lease);
    cvTransform(image, image, matrix, NULL);
    pcell_cv_use_lease(NULL);
    pcell_lease_free(lease);
}

/* Packed pixels have a kernel of their own. Halves among the factors make ties. */
START_TEST(packed_pixels_are_mapped_in_float_even_in_place)
{
    enum { ROWS = 61, COLS = 257, BYTES = ROWS * COLS * 3 };
    static uchar before[BYTES];
    static uchar bytes[BYTES];
    CvRNG rng = cvRNG(_i + 5);
    for (size_t i = 0; i < BYTES; i++)
        bytes[i] = before[i] = (uchar)pick(&rng, 256);
    float rows[3][4];
    for (size_t i = 0; i < 4; i++) {
        rows[0][i] = (float)pick_between(&rng, -1, 1.5);
        rows[1][i] = (float)(pick(&rng, 5) - 1) / 2;
        rows[2][i] = _i % 2 ? (float)pick_between(&rng, -1e12, 1e12) : INFINITY;
    }
    CvMat image = cvMat(ROWS, COLS, CV_8UC3, bytes);
    const CvMat matrix = cvMat(3, 4, CV_32FC1, rows);
    transform_in_place((pcell_isa)(_i % ISAS), &image, &matrix);
    for (size_t i = 0; i < BYTES; i++)
        if (bytes[i] != plain_channel(rows[i % 3], before + i / 3 * 3))
            ck_abort_msg("byte %zu is wrong", i);
}

/* Far from the origin, a sum of raw squares would lose the spread. */
START_TEST(covariance_is_the_plain_one_in_map_coordinates)
{
    enum { MOST = 9 };
    CvRNG rng = cvRNG(_i + 77);
    const int size = 1 + _i % MOST;
    const int count = 1 + pick(&rng, 14000);
    struct sample *points = sample_create(&rng, count, size, CV_64FC1, 5e6, 5e6 + 1);
    double numbers[MOST * MOST];
    double means[MOST];
    CvMat covariance = cvMat(size, size, CV_64FC1, numbers);
    CvMat mean = cvMat(1, size, CV_64FC1, means);
    cvCalcCovarMatrix((const CvArr **)&points->array, 1, &covariance, &mean,
                      CV_COVAR_NORMAL | CV_COVAR_ROWS | CV_COVAR_SCALE);
    for (int i = 0; i < size * size; i++) {
        double sum = 0;
        for (int row = 0; row < count; row++)
            sum += (CV_MAT_ELEM(points->mat, double, row, i / size) - means[i / size]) *
                   (CV_MAT_ELEM(points->mat, double, row, i % size) - means[i % size]);
        ck_assert_double_eq_tol(numbers[i], sum / count, 1e-13);
        ck_assert_double_eq_tol(means[i % size], 5e6 + 0.5, 2 / sqrt(count));
    }
    sample_free(points);
}

START_TEST(integers_round_half_to_even_and_saturate)
{
    schar numbers[] = {1, 3, -5, 127, -128};
    CvMat mat = cvMat(1, 5, CV_8SC1, numbers);
    const CvMat factor = cvMat(1, 1, CV_64FC1, (double[]){1.5});
    cvTransform(&mat, &mat, &factor, NULL);
    ck_assert_mem_eq(numbers, ((schar[]){2, 4, -8, 127, -128}), sizeof numbers);
}

START_TEST(a_point_at_infinity_becomes_zeros)
{
    float points[] = {3, 0, 3, 2, NAN, 1};
    CvMat mat = cvMat(3, 1, CV_32FC2, points);
    const CvMat matrix = cvMat(3, 3, CV_64FC1, (double[]){1, 0, 0, 0, 0, 1, 0, 1, 0});
    cvPerspectiveTransform(&mat, &mat, &matrix);
    ck_assert_mem_eq(points, ((float[]){0, 0, 1.5F, 0.5F, 0, 0}), sizeof points);
}

START_TEST(overlapping_arrays_map_the_old_numbers)
{
    enum { COUNT = 20000 };
    static float numbers[COUNT + 1];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = (float)i;
    const CvMat source = cvMat(1, COUNT, CV_32FC1, numbers);
    CvMat shifted = cvMat(1, COUNT, CV_32FC1, numbers + 1);
    const CvMat factor = cvMat(1, 1, CV_32FC1, (float[]){2});
    cvTransform(&source, &shifted, &factor, NULL);
    for (int i = 0; i < COUNT; i++)
        if (numbers[i + 1] != (float)(2 * i))
            ck_abort_msg("number %d is wrong", i);
}

START_TEST(a_step_need_not_be_aligned)
{
    enum { STEP = 13, ROWS = 900 };
    static char bytes[1 + STEP * ROWS];
    CvMat mat = cvMat(ROWS, 1, CV_32FC3, bytes + 1);
    mat.step = STEP;
    cvRandArr(NULL, &mat, CV_RAND_UNI, cvScalar(1, 2, 3, 0), cvScalar(1, 2, 3, 0));
    ck_assert_double_eq(cvNorm(&mat, NULL, CV_L1, NULL), 6 * ROWS);
}

START_TEST(a_masked_nan_does_not_count_and_an_empty_mean_is_zero)
{
    const CvMat mat = cvMat(1, 3, CV_32FC1, (float[]){1, NAN, 5});
    const CvMat ends = cvMat(1, 3, CV_8UC1, (uchar[]){1, 0, 255});
    const CvMat none = cvMat(1, 3, CV_8UC1, (uchar[]){0, 0, 0});
    const CvMat empty = cvMat(0, 3, CV_32FC1, NULL);
    ck_assert_double_eq(cvAvg(&mat, &ends).val[0], 3);
    ck_assert_double_nan(cvAvg(&mat, NULL).val[0]);
    ck_assert_double_eq(cvAvg(&mat, &none).val[0], 0);
    ck_assert_double_eq(cvAvg(&empty, NULL).val[0], 0);
    ck_assert_int_eq(cvGetErrStatus(), CV_StsOk);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("answers");
    TCase *all = add_case(suite, "all");
    tcase_add_test(all, random_numbers_are_the_known_ones);
    tcase_add_loop_test(all, jumping_ahead_is_stepping, 0, SEEDS);
    tcase_add_test(all, normal_numbers_have_their_mean_and_deviation);
    tcase_add_loop_test(all, totals_are_the_plain_ones, 0, SEEDS);
    tcase_add_loop_test(all, maps_are_the_plain_ones, 0, SEEDS);
    tcase_add_loop_test(all, packed_pixels_are_mapped_in_float_even_in_place, 0, 4 * ISAS);
    tcase_add_loop_test(all, covariance_is_the_plain_one_in_map_coordinates, 0, SEEDS);
    tcase_add_test(all, integers_round_half_to_even_and_saturate);
    tcase_add_test(all, a_point_at_infinity_becomes_zeros);
    tcase_add_test(all, overlapping_arrays_map_the_old_numbers);
    tcase_add_test(all, a_step_need_not_be_aligned);
    tcase_add_test(all, a_masked_nan_does_not_count_and_an_empty_mean_is_zero);
    return suite;
}
