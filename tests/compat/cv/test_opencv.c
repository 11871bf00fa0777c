/* One program, linked against OpenCV and against pointcell. */
#include "tests/common/harness.h"
#include "tests/compat/cv/results.h"

#include <opencv/cv.h>

#include <dlfcn.h>
#include <unistd.h>

enum { TRIALS = 400, PRELOADED_TRIALS = 60, NORM_HAMMING = 6 };

#define ON_OPENCV "tests/compat/cv/trials_on_opencv"
#define ON_POINTCELL "tests/compat/cv/trials_on_pointcell"
/* AddressSanitizer would insist on being the first library. */
#define PRELOADED                                                                                  \
    "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_LIBRARY_PATH=.libs "                   \
    "LD_PRELOAD=libpointcell-cv.so " ON_OPENCV

static bool has_opencv(void)
{
    if (access(ON_OPENCV, X_OK) == 0)
        return true;
    puts("skipped: the comparison with OpenCV, since configure did not find it");
    fflush(stdout);
    return false;
}

static FILE *start_trials(const char *program, int kind, int count)
{
    char command[256];
    snprintf(command, sizeof command, "%s %d %d", program, kind, count);
    FILE *results = popen(command, "r");
    ck_assert_ptr_nonnull(results);
    return results;
}

static void compare(const char *first, const char *second, int kind, int count, bool to_the_bit)
{
    FILE *expected = start_trials(first, kind, count);
    FILE *found = start_trials(second, kind, count);
    assert_same_results(expected, found, to_the_bit);
    ck_assert_int_eq(pclose(expected), 0);
    ck_assert_int_eq(pclose(found), 0);
}

START_TEST(results_are_opencvs)
{
    if (has_opencv())
        compare(ON_OPENCV, ON_POINTCELL, _i, TRIALS, false);
}

/* OpenCV's own rounding differs, so the same bits show who did the work. */
START_TEST(preloading_takes_over)
{
    if (has_opencv())
        compare(ON_POINTCELL, PRELOADED, _i, PRELOADED_TRIALS, true);
}

static void assert_prints(const char *program, const char *expected)
{
    char line[64] = "";
    FILE *output = popen(program, "r");
    ck_assert_ptr_nonnull(fgets(line, sizeof line, output));
    ck_assert_int_eq(pclose(output), 0);
    ck_assert_str_eq(line, expected);
}

START_TEST(what_is_not_covered_passes_on)
{
    assert_prints(ON_POINTCELL, "0 0 -210");
    if (has_opencv())
        assert_prints(PRELOADED, "11 274 0");
}

/* As for a preloaded library, the calls come to pointcell, and OpenCV's symbols are not global. */
START_TEST(it_passes_on_to_the_opencv_of_a_plugin)
{
    if (!has_opencv())
        return;
    setenv("LD_PRELOAD", "libpointcell-cv.so", 1);
    ck_assert_ptr_nonnull(dlopen("libopencv_core.so", RTLD_NOW | RTLD_LOCAL));
    const CvMat bytes = cvMat(1, 2, CV_8UC1, (uchar[]){0xff, 0x03});
    ck_assert_double_eq(cvNorm(&bytes, NULL, NORM_HAMMING, NULL), 10);
    ck_assert_ptr_null(cvCreateKDTree(NULL));
    ck_assert_int_eq(cvGetErrStatus(), CV_StsNullPtr);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("against OpenCV");
    TCase *all = add_case(suite, "all");
    tcase_add_loop_test(all, results_are_opencvs, 0, TRIAL_KINDS);
    tcase_add_loop_test(all, preloading_takes_over, 0, TRIAL_KINDS);
    tcase_add_test(all, what_is_not_covered_passes_on);
    tcase_add_test(all, it_passes_on_to_the_opencv_of_a_plugin);
    return suite;
}
