/* Each allocation of each call fails in turn. */
#include "tests/faults/allocator.h"
#include "tests/faults/calls.h"

enum { POINTS = 300 };

struct attempt {
    pcell_status status;
    uint64_t hash;
    struct allocations allocations;
};

static struct attempt attempt(const struct call_kind *kind, struct call call, size_t successes,
                              bool stays_full)
{
    struct attempt made;
    error_describe("no cause was given");
    allocator_watch(successes, stays_full);
    made.status = make_call(kind, call, &made.hash);
    made.allocations = allocator_stop();
    const bool has_the_status =
        made.status == PCELL_ERROR_MEMORY ||
        (made.status == PCELL_ERROR_DEVICE && strstr(pcell_last_error(), "must run on a device"));
    const bool is_explained =
        has_the_status && made.allocations.has_failed && strstr(pcell_last_error(), "memory");
    ck_assert_msg(made.status == PCELL_OK || is_explained, "%s, allocation %zu: status %d: %s",
                  kind->name, successes, made.status, pcell_last_error());
    return made;
}

/* It starts cold, so that what lasts for the life of the process fails too. Only memory that is
 * kept a second time is a leak, and the first answer stands for all until the last proves it. */
static void sweep(const struct call_kind *kind, struct call call, bool stays_full)
{
    uint64_t answer = 0;
    for (size_t successes = 0;; successes++) {
        struct attempt made = attempt(kind, call, successes, stays_full);
        for (int again = 0; again < 3 && made.allocations.unfreed > 0; again++)
            made = attempt(kind, call, successes, stays_full);
        ck_assert_msg(made.allocations.unfreed == 0, "%s, allocation %zu: %zu blocks leak",
                      kind->name, successes, made.allocations.unfreed);
        if (made.status != PCELL_OK)
            continue;
        ck_assert_msg(answer == 0 || made.hash == answer, "%s, allocation %zu: another answer",
                      kind->name, successes);
        answer = made.hash;
        if (!made.allocations.has_failed) {
            ck_assert_uint_gt(successes, 0);
            return;
        }
    }
}

START_TEST(one_failure_gives_the_answer_or_a_clean_error)
{
    sweep(call_kind(_i), call_on(test_lease(2, PCELL_ISA_BEST), POINTS, "files"), false);
}
END_TEST

START_TEST(so_does_memory_that_stays_full)
{
    sweep(call_kind(_i), call_on(test_lease(1, PCELL_ISA_BEST), POINTS, "files"), true);
}
END_TEST

START_TEST(so_does_a_failure_under_a_cv_function)
{
    sweep(&cv_calls[_i], call_on(NULL, POINTS, "files"), false);
}
END_TEST

START_TEST(so_does_a_failure_on_the_way_to_a_device)
{
    const struct call_kind *matching = call_named("L2 matching");
    if (has_devices(PCELL_DEVICE_OPENCL))
        sweep(matching, call_on(capped_lease(PCELL_DEVICE_OPENCL, 0), POINTS, "files"), false);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("allocations");
    TCase *tests = add_case(suite, "cpu");
    tcase_add_loop_test(tests, one_failure_gives_the_answer_or_a_clean_error, 0, CALL_COUNT);
    tcase_add_loop_test(tests, so_does_memory_that_stays_full, 0, CALL_COUNT);
    tcase_add_loop_test(tests, so_does_a_failure_under_a_cv_function, 0, CV_CALL_COUNT);
    tests = add_case(suite, "devices");
    tcase_set_tags(tests, "opencl");
    tcase_add_test(tests, so_does_a_failure_on_the_way_to_a_device);
    return suite;
}
