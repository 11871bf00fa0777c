/* A watcher of progress can end any long call, even in the middle of a round. */
#include "runtime/round.h"
#include "tests/faults/calls.h"
#include "tests/host/scenes.h"

#include <stdatomic.h>
#include <unistd.h>

enum { POINTS = 600, SEGMENT_MICROSECONDS = 10000, SLOW_SEGMENTS = 100000 };

struct watch {
    double enough; /* It cancels at this share. */
    double share;
};

static bool follow(void *context, const char *activity, double share)
{
    (void)activity;
    struct watch *watch = context;
    watch->share = share;
    return share < watch->enough;
}

/* It cancels only once, and counts on below 0. */
static bool count_down(void *context, const char *activity, double share)
{
    (void)activity, (void)share;
    long *reports_left = context;
    return (*reports_left)-- != 0;
}

/* Every segment then brings a report. */
static void cancel_after(long *reports)
{
    round_pulse_interval = 0;
    pcell_progress_watch(count_down, reports);
}

static bool was_cancelled(pcell_status status, long reports_left)
{
    pcell_progress_watch(NULL, NULL);
    if (reports_left >= 0) {
        assert_ok(status);
        return false;
    }
    assert_error(status, PCELL_CANCELLED, "cancelled while");
    ck_assert_int_eq(reports_left, -1);
    return true;
}

START_TEST(any_report_ends_a_call_which_can_be_made_again)
{
    const struct call_kind *kind = call_kind(_i);
    const struct call call = call_on(test_lease(1, PCELL_ISA_BEST), POINTS, "files");
    uint64_t before = 0;
    uint64_t after = 0;
    assert_ok(make_call(kind, call, &before));
    long reports = 0;
    for (;; reports += 1 + reports / 8) {
        long left = reports;
        cancel_after(&left);
        const pcell_status status = make_call(kind, call, &after);
        if (!was_cancelled(status, left))
            break;
    }
    ck_assert_uint_eq(after, before);
    /* That one runs no codelet, and reads no file. */
    ck_assert(reports > 0 || kind == call_named("source text"));
}
END_TEST

/* So few points that their tiles are given up by the next addition. */
static pcell_map *sparse_map(pcell_lease *lease, pcell_points scan)
{
    const pcell_transform identity = pcell_identity();
    pcell_map_options options;
    pcell_map_options_init(&options);
    options.voxel = 0.1;
    pcell_map *map = NULL;
    assert_ok(pcell_map_create(&options, &map));
    assert_ok(pcell_map_add(lease, map, scan, &identity));
    assert_ok(pcell_map_drop_beyond(map, (const double[]){1, 1, 1}, 1));
    return map;
}

START_TEST(a_cancelled_addition_costs_a_map_nothing)
{
    pcell_lease *lease = test_lease(1, PCELL_ISA_BEST);
    const pcell_points scan = room_corner(6000, 0.01, 1);
    const pcell_transform far = shift_by(20, 0, 0);
    for (long reports = 0;; reports += 1 + reports / 8) {
        pcell_map *map = sparse_map(lease, scan);
        const size_t held = pcell_map_count(map);
        ck_assert_uint_gt(held, 0);
        long left = reports;
        cancel_after(&left);
        const pcell_status status = pcell_map_add(lease, map, scan, &far);
        const bool is_over = !was_cancelled(status, left);
        assert_ok(pcell_map_drop_beyond(map, (const double[]){1, 1, 1}, 2));
        ck_assert_uint_eq(pcell_map_count(map), held);
        pcell_map_free(map);
        if (is_over)
            break;
    }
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
    pcell_call *call = NULL;
    assert_ok(pcell_call_open(NULL, code, (pcell_range){SLOW_SEGMENTS, 1, 0}, &call));
    assert_ok(pcell_call_param(call, NULL, NULL));
    assert_error(pcell_call_mailbox(call, INT32_MAX, NULL), PCELL_CANCELLED, "cancelled");
    pcell_call_free(call);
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
    round_pulse_interval = 0; /* So the short rounds before the long one report too. */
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
    pcell_match_job_cancel(job);
    assert_error(pcell_match_job_wait(job, PCELL_WAIT_FOREVER), PCELL_CANCELLED, "matching");
    pcell_match_job_free(job);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cancelling");
    TCase *tests = add_case(suite, "calls");
    tcase_add_loop_test(tests, any_report_ends_a_call_which_can_be_made_again, 0, CALL_COUNT);
    tcase_add_test(tests, a_cancelled_addition_costs_a_map_nothing);
    tcase_add_test(tests, helpers_drop_the_segments_that_they_have_claimed);
    tcase_add_test(tests, matching_tells_how_far_it_has_come);
    tcase_add_test(tests, a_job_in_the_background_can_be_cancelled);
    return suite;
}
