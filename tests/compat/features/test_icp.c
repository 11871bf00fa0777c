#include "tests/compat/features/fixtures.h"

#include <pointcell/registration.h>

enum { SIDE = 40, COUNT = SIDE * SIDE };

static const CvTermCriteria AUTOMATIC = {0, 0, 0};

/* A turn about z and a shift, with a scale. */
static pcell_transform motion(double angle, double shift, double scale)
{
    const double c = scale * cos(angle);
    const double s = scale * sin(angle);
    return (pcell_transform){
        {{c, -s, 0, shift}, {s, c, 0, -shift}, {0, 0, scale, shift / 2}, {0, 0, 0, 1}}};
}

/* The same points each time, as N x 3, on hills of a height, and then moved. */
static CvMat *hills(double height, pcell_transform moved, int depth)
{
    uint64_t seed = 5;
    CvMat *points = gapped_mat(COUNT, 3, depth);
    for (int row = 0; row < COUNT; row++) {
        const double x = random_between(&seed, -3, 3);
        const double y = random_between(&seed, -2, 2);
        const double z = height * (sin(1.3 * x + 0.2 * x * x) * cos(1.7 * y + 0.5) + 0.1 * x * y);
        for (int axis = 0; axis < 3; axis++) {
            const double *m = moved.m[axis];
            cvmSet(points, row, axis, m[0] * x + m[1] * y + m[2] * z + m[3]);
        }
    }
    return points;
}

static void assert_near(const CvMat *found, pcell_transform expected, double tolerance)
{
    for (int i = 0; i < 16; i++)
        ck_assert_double_le(fabs(cvGetReal1D(found, i) - expected.m[i / 4][i % 4]), tolerance);
}

START_TEST(recovers_a_motion_by_each_method)
{
    const int depth = _i % 2 ? CV_32F : CV_64F;
    const pcell_transform truth = motion(0.04, 0.05, 1);
    CvMat *found = gapped_mat(4, 4, depth);
    double fitness = 0;
    double rmse = 1;
    ck_assert_int_eq(cvRegisterICP(hills(1, pcell_identity(), depth), hills(1, truth, CV_64F),
                                   found, _i, AUTOMATIC, 0, 0, &fitness, &rmse),
                     CV_ICP_CONVERGED);
    assert_near(found, truth, 2e-3);
    assert_unwritten_from(found, 4);
    ck_assert_double_gt(fitness, 0.99);
    ck_assert_double_lt(rmse, 0.02);
}
END_TEST

static CvMat *with_rows(const CvMat *points, int rows)
{
    CvMat *shaped = gapped_mat(rows, COUNT / rows, CV_32FC3);
    for (int i = 0; i < COUNT; i++)
        memcpy(cvPtr1D(shaped, i, NULL), cvPtr2D(points, i, 0, NULL), sizeof(CvPoint3D32f));
    return shaped;
}

START_TEST(gives_the_bits_of_pcell_register_in_any_layout)
{
    const CvMat *source = hills(1, pcell_identity(), CV_32F);
    const CvMat *target = with_rows(hills(1, motion(0.04, 0.05, 1), CV_32F), 1);
    const CvMat *layouts[] = {source, with_rows(source, 1), with_rows(source, COUNT),
                              with_rows(source, SIDE)};
    pcell_registration expected;
    pcell_registration_init(&expected);
    assert_ok(pcell_register(NULL, pcell_points_f32(layouts[1]->data.fl, COUNT),
                             pcell_points_f32(target->data.fl, COUNT), NULL, &expected));

    for (int i = 0; i < COUNT_OF(layouts); i++) {
        CvMat *found = gapped_mat(4, 4, CV_64F);
        cvRegisterICP(layouts[i], target, found, 0, AUTOMATIC, 0, 0, NULL, NULL);
        assert_near(found, expected.transform, 0);
    }
}
END_TEST

START_TEST(heeds_each_flag)
{
    static const int flags[] = {CV_ICP_USE_INITIAL_GUESS, CV_ICP_FIND_INITIAL_GUESS,
                                CV_ICP_ESTIMATE_SCALE};
    const pcell_transform truth =
        flags[_i] == CV_ICP_ESTIMATE_SCALE ? motion(0.02, 0.02, 1.04) : motion(2, 20, 1);
    pcell_transform guess =
        flags[_i] == CV_ICP_USE_INITIAL_GUESS ? motion(2.03, 20.05, 1) : motion(NAN, NAN, NAN);
    CvMat found = cvMat(4, 4, CV_64FC1, guess.m);
    ck_assert_int_eq(cvRegisterICP(hills(1, pcell_identity(), CV_64F), hills(1, truth, CV_64F),
                                   &found, 0, AUTOMATIC, 0, flags[_i], NULL, NULL),
                     CV_ICP_CONVERGED);
    assert_near(&found, truth, 5e-3);
}
END_TEST

START_TEST(says_why_it_stopped)
{
    const CvMat *source = hills(1, pcell_identity(), CV_32F);
    const CvMat *near = hills(1, motion(0.1, 0.1, 1), CV_32F);
    const CvMat *far = hills(1, motion(0, 100, 1), CV_32F);
    const CvMat *flat = hills(0, pcell_identity(), CV_32F);
    const CvTermCriteria one_step = cvTermCriteria(CV_TERMCRIT_ITER | CV_TERMCRIT_EPS, 1, 1e-9);
    CvMat *found = gapped_mat(4, 4, CV_64F);
    CvMat two;
    double fitness = 1;
    double rmse = 0;

    ck_assert_int_eq(cvRegisterICP(source, near, found, 0, one_step, 0, 0, NULL, NULL),
                     CV_ICP_ITERATION_LIMIT);
    ck_assert_int_eq(cvRegisterICP(flat, flat, found, 0, AUTOMATIC, 0, 0, NULL, NULL),
                     CV_ICP_DEGENERATE);
    ck_assert_int_eq(cvRegisterICP(source, far, found, 0, AUTOMATIC, 0.5, 0, &fitness, &rmse),
                     CV_ICP_NO_CORRESPONDENCES);
    ck_assert(fitness == 0 && isnan(rmse));
    cvGetRows(source, &two, 0, 2, 1);
    ck_assert_int_eq(cvRegisterICP(&two, near, found, 0, AUTOMATIC, 0, 0, NULL, NULL),
                     CV_ICP_TOO_FEW_POINTS);
    assert_no_failure();
}
END_TEST

#define assert_refused(status, words, ...)                                                         \
    assert_fails(cvRegisterICP(__VA_ARGS__, NULL, NULL) == CV_ICP_FAILED, status, words)

START_TEST(refuses_bad_arguments)
{
    const CvMat *set = hills(1, pcell_identity(), CV_32F);
    const CvMat *whole = gapped_mat(9, 3, CV_32SC1);
    CvMat *small = gapped_mat(2, 2, CV_32FC1);
    CvMat *out = gapped_mat(4, 4, CV_64FC1);
    const CvTermCriteria backwards = cvTermCriteria(CV_TERMCRIT_ITER, -1, 0);

    assert_refused(CV_StsNullPtr, "target", set, NULL, out, 0, AUTOMATIC, 0, 0);
    assert_refused(CV_StsUnsupportedFormat, "source", whole, set, out, 0, AUTOMATIC, 0, 0);
    assert_refused(CV_StsBadSize, "N x 3", small, set, out, 0, AUTOMATIC, 0, 0);
    assert_refused(CV_StsUnmatchedSizes, "4 x 4", set, set, small, 0, AUTOMATIC, 0, 0);
    assert_refused(CV_StsBadFlag, "method", set, set, out, 3, AUTOMATIC, 0, 0);
    assert_refused(CV_StsBadFlag, "flags", set, set, out, 0, AUTOMATIC, 0, 8);
    assert_refused(CV_StsBadFlag, "both", set, set, out, 0, AUTOMATIC, 0, 3);
    assert_refused(CV_StsBadFlag, "TERMCRIT", set, set, out, 0, cvTermCriteria(4, 0, 0), 0, 0);
    assert_refused(CV_StsOutOfRange, "negative", set, set, out, 0, backwards, 0, 0);
    assert_refused(CV_StsOutOfRange, "negative", set, set, out, 0, AUTOMATIC, -1, 0);
    assert_refused(CV_StsBadArg, "max_distance", set, set, out, 0, AUTOMATIC, NAN, 0);
    assert_refused(CV_StsBadArg, "", set, set, out, 0, AUTOMATIC, 0, CV_ICP_USE_INITIAL_GUESS);
    assert_unwritten_from(out, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cvRegisterICP");
    TCase *tests = add_case(suite, "registration");
    tcase_add_loop_test(tests, recovers_a_motion_by_each_method, 0, CV_ICP_POINT_TO_POINT + 1);
    tcase_add_test(tests, gives_the_bits_of_pcell_register_in_any_layout);
    tcase_add_loop_test(tests, heeds_each_flag, 0, 3);
    tcase_add_test(tests, says_why_it_stopped);
    tcase_add_test(tests, refuses_bad_arguments);
    return suite;
}
