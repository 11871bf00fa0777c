#include "tests/compat/features/fixtures.h"

#include <fenv.h>
#include <pointcell_cv/lease.h>

enum { WIDTH = 800 };

static const int methods[] = {0, CV_LMEDS, CV_RANSAC};
static const double TRUTH[9] = {0.9, 0.3, -40, -0.2, 0.95, 150, 2e-4, -1e-4, 1};

/* Points as N x 2, and room for the answers. */
struct scene {
    CvMat *from;
    CvMat *to;
    CvMat *mask;
    double found[9];
};

static CvPoint2D64f map(const double h[9], CvPoint2D64f p)
{
    const double w = h[6] * p.x + h[7] * p.y + h[8];
    return cvPoint2D64f((h[0] * p.x + h[1] * p.y + h[2]) / w, (h[3] * p.x + h[4] * p.y + h[5]) / w);
}

static CvPoint2D64f point_at(const CvMat *points, int row)
{
    return cvPoint2D64f(cvmGet(points, row, 0), cvmGet(points, row, 1));
}

static void set_point(CvMat *points, int row, double x, double y)
{
    cvmSet(points, row, 0, x);
    cvmSet(points, row, 1, y);
}

static double gap_between(CvPoint2D64f a, CvPoint2D64f b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

/* The first `outliers` pairs are at least 30 off. */
static struct scene make_scene(const double truth[9], int count, int outliers, double noise)
{
    uint64_t seed = (uint64_t)count;
    const struct scene scene = {gapped_mat(count, 2, CV_64F),
                                gapped_mat(count, 2, CV_64F),
                                gapped_mat(count, 1, CV_8U),
                                {0}};
    for (int row = 0; row < count; row++) {
        const double x = random_between(&seed, 0, WIDTH);
        const double y = random_between(&seed, 0, WIDTH);
        const double angle = random_between(&seed, 0, 2 * CV_PI);
        const double miss =
            row < outliers ? random_between(&seed, 30, WIDTH) : noise * random_gaussian(&seed);
        const CvPoint2D64f image = map(truth, cvPoint2D64f(x, y));
        set_point(scene.from, row, x, y);
        set_point(scene.to, row, image.x + miss * cos(angle), image.y + miss * sin(angle));
    }
    return scene;
}

static int find(struct scene *scene, int method)
{
    CvMat found = cvMat(3, 3, CV_64FC1, scene->found);
    const int result = cvFindHomography(scene->from, scene->to, &found, method, 0, scene->mask);
    assert_no_failure();
    assert_unwritten_from(scene->mask, scene->mask->rows);
    return result;
}

static void assert_maps_like(const double found[9], const double truth[9], double tolerance)
{
    for (int corner = 0; corner < 4; corner++) {
        const CvPoint2D64f point = {corner & 1 ? WIDTH : 1, corner & 2 ? WIDTH : 1};
        ck_assert_double_lt(gap_between(map(found, point), map(truth, point)), tolerance);
    }
}

static int count_inliers(const struct scene *scene, int first, int end)
{
    int inliers = 0;
    for (int row = first; row < end; row++)
        inliers += (int)cvmGet(scene->mask, row, 0);
    return inliers;
}

START_TEST(recovers_exact_pairs)
{
    static const double mirror[9] = {-1, 0, WIDTH, 0, 1, 0, 0, 0, 1};
    static const double swap[9] = {0, 1, 0, 1, 0, 0, 0, 0, 1};
    static const double origin_on_horizon[9] = {1, 0, 50, 0, 1, 20, 1e-3, 1e-3, 0};
    const double *truths[] = {TRUTH, mirror, swap, origin_on_horizon};
    static const int counts[] = {4, 5, 6, 300};
    for (int i = 0; i < COUNT_OF(truths) * COUNT_OF(counts); i++) {
        const double *truth = truths[i % COUNT_OF(truths)];
        const int count = counts[i / COUNT_OF(truths)];
        struct scene scene = make_scene(truth, count, 0, 0);
        ck_assert_int_eq(find(&scene, methods[_i]), 1);
        assert_maps_like(scene.found, truth, 1e-4);
        ck_assert(scene.found[8] == 1 || truth[8] == 0);
        ck_assert_int_eq(count_inliers(&scene, 0, count), count);
    }
}
END_TEST

/* Rounding in the sums grows with their length, and here there is no noise to outweigh it. */
START_TEST(fits_very_many_exact_pairs)
{
    struct scene scene = make_scene(TRUTH, 300000 + _i, 0, 0);
    ck_assert_int_eq(find(&scene, 0), 1);
    assert_maps_like(scene.found, TRUTH, 1e-6);
}
END_TEST

static double squared_errors(const struct scene *scene, const double h[9])
{
    double sum = 0;
    for (int row = 0; row < scene->from->rows; row++)
        sum += pow(gap_between(map(h, point_at(scene->from, row)), point_at(scene->to, row)), 2);
    return sum;
}

START_TEST(no_nudge_lowers_the_squared_errors)
{
    struct scene scene = make_scene(TRUTH, 30, 0, 8);
    ck_assert_int_eq(find(&scene, 0), 1);
    for (int i = 0; i < 18; i++) {
        double nudged[9];
        memcpy(nudged, scene.found, sizeof nudged);
        nudged[i / 2] *= i % 2 ? 1 + 1e-5 : 1 - 1e-5;
        ck_assert_double_gt(squared_errors(&scene, nudged), squared_errors(&scene, scene.found));
    }
}
END_TEST

START_TEST(leaves_out_the_outliers)
{
    static const struct {
        int method;
        int count;
        int outliers;
    } cases[] = {
        {CV_RANSAC, 12, 4}, {CV_RANSAC, 600, 420}, {CV_LMEDS, 12, 3}, {CV_LMEDS, 600, 260}};
    const int count = cases[_i].count;
    const int outliers = cases[_i].outliers;
    struct scene scene = make_scene(TRUTH, count, outliers, 0.3);
    set_point(scene.from, 0, 1e200, -1e200);
    ck_assert_int_eq(find(&scene, cases[_i].method), 1);
    assert_maps_like(scene.found, TRUTH, count > 100 ? 0.3 : 5);
    ck_assert_int_eq(count_inliers(&scene, 0, outliers), 0);
    ck_assert_double_ge(count_inliers(&scene, outliers, count), 0.98 * (count - outliers));
}
END_TEST

START_TEST(masks_the_pairs_within_the_threshold_of_its_answer)
{
    struct scene scene = make_scene(TRUTH, 500, 100, 2);
    ck_assert_int_eq(find(&scene, CV_RANSAC), 1);
    for (int row = 0; row < scene.mask->rows; row++) {
        const CvPoint2D64f image = map(scene.found, point_at(scene.from, row));
        const bool is_within = gap_between(image, point_at(scene.to, row)) <= 3;
        ck_assert_double_eq(cvmGet(scene.mask, row, 0), is_within);
    }
}
END_TEST

START_TEST(works_in_map_coordinates)
{
    struct scene scene = make_scene(TRUTH, 100, methods[_i] ? 30 : 0, 0);
    cvConvertScale(scene.from, scene.from, 1, 5e6);
    cvConvertScale(scene.to, scene.to, 1, -3e6);
    ck_assert_int_eq(find(&scene, methods[_i]), 1);
    for (int row = 30; row < 100; row++) {
        const CvPoint2D64f image = map(scene.found, point_at(scene.from, row));
        ck_assert_double_lt(gap_between(image, point_at(scene.to, row)), 1e-3);
    }
}
END_TEST

enum layout { ROWS, COLUMNS, ROW_OF_ELEMENTS, COLUMN_OF_ELEMENTS, LAYOUTS };

/* Homogeneous points are scaled by a power of two, which loses nothing. */
static CvMat *laid_out(const CvMat *points, enum layout layout, int size, int depth)
{
    const int count = points->rows;
    CvMat *const shapes[] = {gapped_mat(count, size, depth), gapped_mat(size, count, depth),
                             gapped_mat(1, count, CV_MAKETYPE(depth, size)),
                             gapped_mat(count, 1, CV_MAKETYPE(depth, size))};
    CvMat numbers;
    cvReshape(shapes[layout], &numbers, 1, 0);
    for (int i = 0; i < count * size; i++) {
        const int row = i / size;
        const int axis = i % size;
        const double scale = size == 3 ? -(1 << row % 3) : 1;
        cvSetReal1D(&numbers, layout == COLUMNS ? axis * count + row : i,
                    scale * (axis < 2 ? cvmGet(points, row, axis) : 1));
    }
    return shapes[layout];
}

START_TEST(gives_the_same_bits_for_every_layout)
{
    enum { COUNT = 300 };
    struct scene plain = make_scene(TRUTH, COUNT, 80, 0.5);
    plain.from = laid_out(plain.from, ROWS, 2, CV_32S);
    plain.to = laid_out(plain.to, ROWS, 2, CV_32F);
    struct scene other = {
        laid_out(plain.from, (enum layout)(_i % LAYOUTS), 2 + _i / LAYOUTS, CV_32F),
        laid_out(plain.to, (enum layout)((_i + 1) % LAYOUTS), 3 - _i / LAYOUTS, CV_64F),
        gapped_mat(1, COUNT, CV_8U),
        {0}};
    ck_assert(find(&plain, CV_RANSAC) && find(&other, CV_RANSAC));
    ck_assert_mem_eq(other.found, plain.found, sizeof plain.found);
    for (int i = 0; i < COUNT; i++)
        ck_assert_double_eq(cvGetReal1D(other.mask, i), cvGetReal1D(plain.mask, i));
}
END_TEST

START_TEST(gives_the_same_bits_on_any_workers_and_in_any_rounding_mode)
{
    struct scene shared = make_scene(TRUTH, 20000, 8000, 0.5);
    struct scene alone = shared;
    ck_assert_int_eq(find(&shared, methods[_i]), 1);

    pcell_lease_options options;
    pcell_lease *lease = NULL;
    pcell_lease_options_init(&options);
    options.workers = 1;
    assert_ok(pcell_lease_allocate(&options, &lease));
    pcell_cv_use_lease(lease);
    fesetround(FE_UPWARD);
    ck_assert_int_eq(find(&alone, methods[_i]), 1);
    fesetround(FE_TONEAREST);
    ck_assert_mem_eq(alone.found, shared.found, sizeof shared.found);

    pcell_usage usage;
    pcell_usage_init(&usage);
    assert_ok(pcell_lease_usage(lease, &usage));
    ck_assert(usage.cpu_segments > 0 || methods[_i] == 0);
    pcell_cv_use_lease(NULL);
    pcell_lease_free(lease);
}
END_TEST

START_TEST(skips_pairs_that_are_not_finite)
{
    struct scene scene = make_scene(TRUTH, 20, 0, 0);
    set_point(scene.from, 0, NAN, 1);
    set_point(scene.to, 1, 1, INFINITY);
    scene.to = laid_out(scene.to, ROWS, 3, CV_64F);
    cvmSet(scene.to, 2, 2, 0);
    ck_assert_int_eq(find(&scene, methods[_i]), 1);
    assert_maps_like(scene.found, TRUTH, 1e-6);
    ck_assert_int_eq(count_inliers(&scene, 0, 3), 0);
    ck_assert_int_eq(count_inliers(&scene, 3, 20), 17);
}
END_TEST

static void assert_finds_nothing(struct scene *scene, int method)
{
    const double zeros[9] = {0};
    scene->found[0] = 1;
    ck_assert_int_eq(find(scene, method), 0);
    ck_assert_mem_eq(scene->found, zeros, sizeof zeros);
    ck_assert_int_eq(count_inliers(scene, 0, scene->mask->rows), 0);
}

START_TEST(finds_nothing_in_degenerate_pairs)
{
    static const double onto_a_line[9] = {1, 2, 0, 0.3, 0.6, 7, 0, 0, 1};
    const int method = methods[_i];
    struct scene scene = make_scene(onto_a_line, 20, 0, 0);
    assert_finds_nothing(&scene, method);

    scene.from = scene.to;
    assert_finds_nothing(&scene, method);
    set_point(scene.from, 0, 500, -500);
    assert_finds_nothing(&scene, method);
    cvSet(scene.from, cvRealScalar(5), NULL);
    assert_finds_nothing(&scene, method);
    cvSet(scene.from, cvRealScalar(NAN), NULL);
    assert_finds_nothing(&scene, method);
}
END_TEST

#define assert_refused(status, words, ...)                                                         \
    assert_fails(cvFindHomography(__VA_ARGS__) == 0, status, words)

START_TEST(refuses_bad_arguments)
{
    const CvMat *set = make_scene(TRUTH, 8, 0, 0).from;
    const CvMat *longer = gapped_mat(9, 2, CV_32F);
    CvMat *square = gapped_mat(4, 4, CV_32F);
    CvMat *out = gapped_mat(3, 3, CV_32F);

    assert_refused(CV_StsNullPtr, "source", NULL, set, out, 0, 3, NULL);
    assert_refused(CV_StsBadSize, "fewer than 4", out, out, out, 0, 3, NULL);
    assert_refused(CV_StsBadSize, "2 or 3", square, square, out, 0, 3, NULL);
    assert_refused(CV_StsUnmatchedSizes, "8 points", set, longer, out, 0, 3, NULL);
    assert_refused(CV_StsUnmatchedSizes, "3 x 3", set, set, square, 0, 3, NULL);
    assert_refused(CV_StsUnsupportedFormat, "method", set, set, out, 16, 3, NULL);
    assert_refused(CV_StsBadArg, "NaN", set, set, out, CV_RANSAC, NAN, NULL);
    assert_refused(CV_StsBadMask, "8 pairs", set, set, out, 0, 3, gapped_mat(7, 1, CV_8U));
    assert_refused(CV_StsBadMask, "byte", set, set, out, 0, 3, gapped_mat(8, 1, CV_32S));
    assert_unwritten_from(out, 0);
}
END_TEST

Suite *test_suite(void)
{
    const int all = COUNT_OF(methods);
    Suite *suite = suite_create("cvFindHomography");
    TCase *tests = add_case(suite, "homography");
    tcase_add_loop_test(tests, recovers_exact_pairs, 0, all);
    tcase_add_loop_test(tests, fits_very_many_exact_pairs, 0, 3);
    tcase_add_test(tests, no_nudge_lowers_the_squared_errors);
    tcase_add_loop_test(tests, leaves_out_the_outliers, 0, 4);
    tcase_add_test(tests, masks_the_pairs_within_the_threshold_of_its_answer);
    tcase_add_loop_test(tests, works_in_map_coordinates, 0, all);
    tcase_add_loop_test(tests, gives_the_same_bits_for_every_layout, 0, 2 * LAYOUTS);
    tcase_add_loop_test(tests, gives_the_same_bits_on_any_workers_and_in_any_rounding_mode, 0, all);
    tcase_add_loop_test(tests, skips_pairs_that_are_not_finite, 0, all);
    tcase_add_loop_test(tests, finds_nothing_in_degenerate_pairs, 0, all);
    tcase_add_test(tests, refuses_bad_arguments);
    return suite;
}
