/* The results do not depend on the instruction set, the workers, the devices or the callers. */
#include "tests/common/harness.h"
#include "tests/compat/cv/results.h"

#include <opencv2/core/core_c.h>
#include <pointcell_cv/lease.h>

#include <fenv.h>
#include <pthread.h>

/* With fewer, some kinds draw no packed and unmasked arrays, which are all that a GPU takes. */
enum { TRIALS = 60 };

enum { NORMAL_KIND = 1 };

static pcell_usage record(int kind, bool is_for_gpu, const pcell_lease_options *options,
                          FILE **results)
{
    pcell_lease *lease = NULL;
    assert_ok(pcell_lease_allocate(options, &lease));
    pcell_cv_use_lease(lease);
    *results = tmpfile();
    run_trials(kind, TRIALS, is_for_gpu, *results);
    ck_assert_int_eq(cvGetErrStatus(), CV_StsOk);
    rewind(*results);

    pcell_usage usage;
    pcell_usage_init(&usage);
    assert_ok(pcell_lease_usage(lease, &usage));
    pcell_cv_use_lease(NULL);
    pcell_lease_free(lease);
    return usage;
}

static pcell_usage compare_with_one_core(int kind, unsigned devices, pcell_isa isa)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.devices = devices;
    options.isa = isa;
    FILE *found = NULL;
    const pcell_usage usage = record(kind, devices != PCELL_DEVICE_CPU, &options, &found);

    options.devices = PCELL_DEVICE_CPU;
    options.isa = PCELL_ISA_GENERIC;
    options.workers = 1;
    FILE *expected = NULL;
    record(kind, devices != PCELL_DEVICE_CPU, &options, &expected);
    assert_same_results(expected, found, true);
    fclose(expected);
    fclose(found);
    return usage;
}

START_TEST(on_each_instruction_set)
{
    ck_assert_uint_gt(compare_with_one_core(_i, PCELL_DEVICE_CPU, PCELL_ISA_AVX2).cpu_segments, 0);
    compare_with_one_core(_i, PCELL_DEVICE_CPU, PCELL_ISA_AVX512);
}

START_TEST(on_opencl)
{
    const pcell_usage usage = compare_with_one_core(_i, PCELL_DEVICE_OPENCL, PCELL_ISA_BEST);
    ck_assert_int_eq(usage.opencl_segments > 0, _i != NORMAL_KIND);
    compare_with_one_core(_i, PCELL_DEVICE_CPU | PCELL_DEVICE_OPENCL, PCELL_ISA_BEST);
}

static bool has_cuda(void)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.devices = PCELL_DEVICE_CUDA;
    pcell_lease *lease = NULL;
    const bool is_present = pcell_lease_allocate(&options, &lease) == PCELL_OK;
    pcell_lease_free(lease);
    return is_present;
}

START_TEST(on_cuda)
{
    if (!has_cuda()) {
        puts("skipped: the cv functions on CUDA, since there is no such device");
        fflush(stdout);
        return;
    }
    for (int kind = 0; kind < TRIAL_KINDS; kind++) {
        const pcell_usage usage = compare_with_one_core(kind, PCELL_DEVICE_CUDA, PCELL_ISA_BEST);
        ck_assert_int_eq(usage.cuda_segments > 0, kind != NORMAL_KIND);
    }
}

static double mean_of_random_floats(void)
{
    float numbers[999];
    CvMat mat = cvMat(1, COUNT_OF(numbers), CV_32FC1, numbers);
    CvRNG rng = cvRNG(5);
    cvRandArr(&rng, &mat, CV_RAND_UNI, cvRealScalar(-0.3), cvRealScalar(1e-3));
    return cvAvg(&mat, NULL).val[0];
}

START_TEST(in_any_rounding_mode)
{
    const double expected = mean_of_random_floats();
    fesetround(FE_UPWARD);
    ck_assert_double_eq(mean_of_random_floats(), expected);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
}

/* Runs every kind of trial, and gives the stream of their results. */
static void *record_all_kinds(void *unused)
{
    (void)unused;
    FILE *results = tmpfile();
    for (int kind = 0; kind < TRIAL_KINDS; kind++)
        run_trials(kind, 8, false, results);
    rewind(results);
    return results;
}

/* Their first calls race to register the codelets, and to start the workers. */
START_TEST(from_several_threads_at_once)
{
    pthread_t threads[4];
    void *found[COUNT_OF(threads)];
    for (int i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, record_all_kinds, NULL), 0);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], &found[i]);

    FILE *expected = record_all_kinds(NULL);
    for (int i = 0; i < COUNT_OF(threads); i++) {
        rewind(expected);
        assert_same_results(expected, found[i], true);
        fclose(found[i]);
    }
    fclose(expected);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("the same bits");
    TCase *cpu = add_case(suite, "cpu");
    tcase_add_loop_test(cpu, on_each_instruction_set, 0, TRIAL_KINDS);
    tcase_add_test(cpu, in_any_rounding_mode);
    tcase_add_test(cpu, from_several_threads_at_once);
    TCase *devices = add_case(suite, "devices");
    tcase_set_tags(devices, "opencl");
    tcase_add_loop_test(devices, on_opencl, 0, TRIAL_KINDS);
    tcase_add_test(devices, on_cuda);
    return suite;
}
