/* A watcher of progress can end any long call, even in the middle of a round. */
#include "tests/faults/calls.h"

#include <stdatomic.h>
#include <unistd.h>

enum { SEGMENT_MICROSECONDS = 10000, SLOW_SEGMENTS = 100000 };

struct watch {
    unsigned calls;
    double enough; /* It cancels at this share. */
    double share;
};

static bool follow(void *context, const char *activity, double share)
{
    (void)activity;
    struct watch *watch = context;
    watch->calls++;
    watch->share = share;
    return share < watch->enough;
}

START_TEST(any_call_ends_cleanly_and_can_be_made_again)
{
    const struct call_kind *kind = call_kind(_i);
    const struct call call = call_on(test_lease(1, PCELL_ISA_BEST), MOST_CALL_POINTS, "files");
    uint64_t before = 0;
    uint64_t after = 0;
    assert_ok(make_call(kind, call, &before));

    struct watch watch = {0};
    pcell_progress_watch(follow, &watch);
    const pcell_status status = make_call(kind, call, &after);
    pcell_progress_watch(NULL, NULL);
    ck_assert_msg(watch.calls <= 1, "%s went on after it was cancelled", kind->name);
    /* It runs no codelet, and reads no file. */
    if (kind != call_named("source text"))
        assert_error(status, PCELL_CANCELLED, "cancelled while");

    assert_ok(make_call(kind, call, &after));
    ck_assert_uint_eq(after, before);
}
END_TEST

static atomic_size_t segments_run;

static int dawdle(pcell_segment *segment)
{
    (void)segment;
    segments_run++;
    usleep(SEGMENT_MICROSECONDS);
    return 0;
}

START_TEST(helpers_drop_the_segments_that_they_have_claimed)
{
    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = "dawdle";
    codelet.cpu = dawdle;
    pcell_code code = 0;
    assert_ok(pcell_codelet_register(&codelet, &code));

    struct watch watch = {.enough = 1e-9};
    pcell_progress_watch(follow, &watch);
    assert_error(pcell_run(NULL, code, (pcell_range){SLOW_SEGMENTS, 1, 0}, NULL, NULL, NULL),
                 PCELL_CANCELLED, "cancelled while computing");
    ck_assert_uint_lt(segments_run, SLOW_SEGMENTS / 10);

    pcell_progress_watch(NULL, NULL);
    assert_ok(pcell_run(NULL, code, (pcell_range){2, 1, 0}, NULL, NULL, NULL));
}
END_TEST

/* Matching it to itself takes minutes. */
static pcell_match_pair endless_pair(void)
{
    enum { ROWS = 1 << 20, BYTES = 16 };
    uint64_t *words = test_memory(ROWS, BYTES);
    uint64_t state = 1;
    for (size_t i = 0; i < (size_t)ROWS * BYTES / sizeof *words; i++)
        words[i] = random_bits(&state);
    const pcell_match_side side = {NULL, pcell_vectors_of(words, ROWS, BYTES, PCELL_UINT8)};
    return (pcell_match_pair){side, side, test_memory(ROWS, sizeof(pcell_match)), 0};
}

START_TEST(matching_tells_how_far_it_has_come)
{
    pcell_match_pair pair = endless_pair();
    struct watch watch = {.enough = 1e-9};
    pcell_progress_watch(follow, &watch);
    assert_error(pcell_match_pairs(test_lease(2, PCELL_ISA_BEST), &pair, 1, NULL), PCELL_CANCELLED,
                 "cancelled while matching");
    ck_assert_double_lt(watch.share, 0.5);
    ck_assert_uint_eq(pair.count, 0);
}
END_TEST

START_TEST(a_job_in_the_background_can_be_cancelled)
{
    pcell_match_pair pair = endless_pair();
    pcell_match_job *job = NULL;
    assert_ok(pcell_match_submit(test_lease(2, PCELL_ISA_BEST), &pair, 1, NULL, &job));
    pcell_match_cancel(job);
    assert_error(pcell_match_wait(job, PCELL_WAIT_FOREVER), PCELL_CANCELLED, "matching");
    pcell_match_job_free(job);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cancelling");
    TCase *tests = add_case(suite, "calls");
    tcase_add_loop_test(tests, any_call_ends_cleanly_and_can_be_made_again, 0, CALL_COUNT);
    tcase_add_test(tests, helpers_drop_the_segments_that_they_have_claimed);
    tcase_add_test(tests, matching_tells_how_far_it_has_come);
    tcase_add_test(tests, a_job_in_the_background_can_be_cancelled);
    return suite;
}
