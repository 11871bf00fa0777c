/* What the ranks of a cluster share: arrays, sums, rounds and failures. */
#include "runtime/cluster/spread.h"
#include "tests/cluster/threads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TESTED_RANKS = 8, MORE_THAN_A_MESSAGE = (1 << 20) + 5 };

/* ---- Gathering ---- */

static void gather_patterns(pcell_cluster *cluster, const void *context)
{
    const size_t bytes = *(const size_t *)context;
    const size_t ranks = pcell_cluster_size(cluster);
    unsigned char *own = malloc(bytes + 1);
    unsigned char *all = malloc(ranks * bytes + 1);
    ck_assert(own && all);
    for (size_t i = 0; i < bytes; i++)
        own[i] = (unsigned char)((pcell_cluster_rank(cluster) * bytes + i) % 251);
    assert_ok(pcell_cluster_gather(cluster, own, bytes, all));
    size_t right = 0;
    while (right < ranks * bytes && all[right] == right % 251)
        right++;
    ck_assert_uint_eq(right, ranks * bytes);
    free(own);
    free(all);
}

START_TEST(every_rank_gathers_all_parts_in_order)
{
    static const size_t lengths[] = {0, 1, 1000};
    for (int i = 0; i < COUNT_OF(lengths); i++)
        run_on_ranks((size_t)_i, gather_patterns, &lengths[i]);
}

START_TEST(a_part_may_be_longer_than_a_message)
{
    run_on_ranks(4, gather_patterns, &(size_t){MORE_THAN_A_MESSAGE});
}

/* ---- Sums ---- */

enum { WIDTH = 3, MOST_SEGMENTS = 1100 };

/* Their sizes differ so much that any other order of adding gives other bits. */
static void draw_partials(float *partials, size_t count)
{
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        partials[i] = (float)ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 60));
}

static void assert_sums(pcell_cluster *cluster, size_t segments)
{
    float partials[MOST_SEGMENTS * WIDTH];
    draw_partials(partials, segments * WIDTH);
    double expected[WIDTH];
    pcell_merge_sums(partials, segments, WIDTH, expected);

    const size_t rank = pcell_cluster_rank(cluster);
    const size_t first = spread_first_segment(cluster, segments, rank);
    const size_t end = spread_first_segment(cluster, segments, rank + 1);
    for (size_t i = 0; i < segments * WIDTH; i++)
        if (i < first * WIDTH || i >= end * WIDTH)
            partials[i] = NAN;
    const pcell_lease *lease = lease_spreading(cluster_repeating_lease(cluster), SPREAD_WORK);
    double totals[WIDTH];
    assert_ok(spread_merge_sums(lease, partials, segments, WIDTH, totals));
    ck_assert_mem_eq(totals, expected, sizeof totals);
}

static void sum_many_rounds(pcell_cluster *cluster, const void *context)
{
    (void)context;
    for (size_t segments = 16; segments <= 70; segments++)
        assert_sums(cluster, segments);
    for (size_t segments = 1023; segments <= 1025; segments++)
        assert_sums(cluster, segments);
}

START_TEST(sums_have_the_bits_of_one_tree)
{
    run_on_ranks((size_t)_i, sum_many_rounds, NULL);
}

START_TEST(ranks_may_outnumber_the_segments)
{
    run_on_ranks(21, sum_many_rounds, NULL);
}

/* ---- A user's codelet ---- */

enum { SEGMENT_LENGTH = 7, MOST_ITEMS = 300, KEYS = 4, NO_SEGMENT = MOST_ITEMS, REFUSAL = 42 };

struct arrays {
    uint64_t items[MOST_ITEMS];
    uint64_t squares[MOST_ITEMS];
    uint64_t sums[MOST_ITEMS];
    uint64_t least[KEYS];
    uint64_t answers[MOST_ITEMS];
};

/* It writes in every way that ranks can share. Its parameter is a segment that fails. */
static int scramble(pcell_segment *segment)
{
    uint64_t *items = segment->buffers[0];
    uint64_t *squares = segment->buffers[1];
    uint64_t *sum = segment->buffers[2];
    uint64_t *least = segment->buffers[3];
    *sum = 0;
    for (size_t i = 0; i < segment->count; i++) {
        const uint64_t drawn = random_bits(&items[i]);
        squares[i] = drawn * drawn;
        *sum += drawn;
        pcell_lower(&least[drawn % KEYS], drawn);
    }
    segment->answer = segment->first + 1;
    return segment->index == *(const size_t *)segment->params ? REFUSAL : 0;
}

static pcell_code scramble_code(const char *name, pcell_role squares_role)
{
    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = name;
    codelet.param_bytes = sizeof(size_t);
    codelet.roles[0] = PCELL_SPLIT_UPDATE;
    codelet.roles[1] = squares_role;
    codelet.roles[2] = PCELL_PARTIAL_OUTPUT;
    codelet.roles[3] = PCELL_MINIMUM;
    codelet.cpu = scramble;
    pcell_code code = 0;
    assert_ok(pcell_codelet_register(&codelet, &code));
    return code;
}

struct round_plan {
    pcell_code code;
    size_t items;
    size_t failing_segment;
};

static struct round_plan plain_round(size_t items)
{
    return (struct round_plan){scramble_code("scramble", PCELL_SPLIT_OUTPUT), items, NO_SEGMENT};
}

static pcell_binding bound(const uint64_t *numbers, size_t count)
{
    pcell_binding binding = {.bytes = sizeof *numbers};
    assert_ok(pcell_buffer_wrap(numbers, count * sizeof *numbers, &binding.buffer));
    return binding;
}

/* With no cluster, on the lease alone. */
static pcell_status run_round(pcell_cluster *cluster, pcell_lease *lease, struct round_plan plan,
                              struct arrays *arrays)
{
    *arrays = (struct arrays){0};
    memset(arrays->least, 0xFF, sizeof arrays->least);
    for (size_t i = 0; i < MOST_ITEMS; i++)
        arrays->items[i] = i;
    const pcell_binding bindings[] = {bound(arrays->items, MOST_ITEMS),
                                      bound(arrays->squares, MOST_ITEMS),
                                      bound(arrays->sums, MOST_ITEMS), bound(arrays->least, KEYS)};
    const pcell_range range = {.count = plan.items, .segment_length = SEGMENT_LENGTH};
    const void *params = &plan.failing_segment;
    const pcell_status status =
        cluster ? pcell_cluster_run(cluster, plan.code, range, params, bindings, arrays->answers)
                : pcell_run(lease, plan.code, range, params, bindings, arrays->answers);
    for (int i = 0; i < COUNT_OF(bindings); i++)
        pcell_buffer_free(bindings[i].buffer);
    return status;
}

static void compare_round(pcell_cluster *cluster, const void *context)
{
    const struct round_plan *plan = context;
    pcell_lease *lease = pcell_cluster_lease(cluster);
    struct arrays together;
    assert_ok(run_round(cluster, NULL, *plan, &together));
    const size_t segments = (plan->items + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH;
    const size_t share = segments / pcell_cluster_size(cluster);
    ck_assert_uint_ge(usage_of(lease).cpu_segments, share);
    ck_assert_uint_le(usage_of(lease).cpu_segments, share + 1);

    struct arrays alone;
    assert_ok(run_round(NULL, lease, *plan, &alone));
    ck_assert_mem_eq(&together, &alone, sizeof alone);
}

START_TEST(ranks_share_a_users_round_and_all_get_its_outputs)
{
    static const size_t counts[] = {0, 1, 3 * SEGMENT_LENGTH, MOST_ITEMS - 3};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        const struct round_plan plan = plain_round(counts[i]);
        run_on_ranks((size_t)_i, compare_round, &plan);
    }
}

static void meet_failing_segment(pcell_cluster *cluster, const void *plan)
{
    struct arrays arrays;
    assert_error(run_round(cluster, NULL, *(const struct round_plan *)plan, &arrays),
                 PCELL_ERROR_CODELET,
                 "rank 3: codelet scramble failed with status 42 in segment 30");
}

START_TEST(a_failed_segment_fails_every_rank)
{
    struct round_plan plan = plain_round(MOST_ITEMS);
    plan.failing_segment = 30;
    run_on_ranks(5, meet_failing_segment, &plan);
}

static void meet_shared_output(pcell_cluster *cluster, const void *plan)
{
    struct arrays arrays;
    assert_error(run_round(cluster, NULL, *(const struct round_plan *)plan, &arrays),
                 PCELL_ERROR_ARGUMENT, "ranks cannot share buffer 1");
}

START_TEST(a_shared_output_is_refused)
{
    const struct round_plan plan = {scramble_code("anywhere", PCELL_SHARED_OUTPUT), 20, NO_SEGMENT};
    run_on_ranks(3, meet_shared_output, &plan);
}

/* ---- Failures ---- */

/* The others are sending more than one message each, which must all be taken. */
static void fail_during_gathering(pcell_cluster *cluster, const void *context)
{
    const size_t failing = *(const size_t *)context;
    char words[64] = "no disk";
    if (failing > 0)
        snprintf(words, sizeof words, "rank %zu: no disk", failing);
    char *all = calloc(pcell_cluster_size(cluster), MORE_THAN_A_MESSAGE);
    ck_assert_ptr_nonnull(all);
    const pcell_status status = pcell_cluster_rank(cluster) == failing
                                    ? pcell_cluster_agree(cluster, PCELL_ERROR_FILE, "no disk")
                                    : pcell_cluster_gather(cluster, all, MORE_THAN_A_MESSAGE, all);
    ck_assert_int_eq(status, PCELL_ERROR_FILE);
    ck_assert_str_eq(pcell_last_error(), words);

    const uint64_t messages = traffic_of(cluster).messages;
    assert_error(pcell_cluster_agree(cluster, PCELL_OK, NULL), PCELL_ERROR_FILE, words);
    assert_error(pcell_cluster_gather(cluster, all, 1, all), PCELL_ERROR_FILE, words);
    ck_assert_uint_eq(traffic_of(cluster).messages, messages);
    free(all);
}

START_TEST(any_ranks_failure_reaches_all_and_stays)
{
    run_on_ranks(TESTED_RANKS - 1, fail_during_gathering, &(size_t){(size_t)_i});
}

static void fail_from_rank_three_on(pcell_cluster *cluster, const void *context)
{
    (void)context;
    assert_ok(pcell_cluster_agree(cluster, PCELL_OK, NULL));
    const size_t rank = pcell_cluster_rank(cluster);
    const pcell_status failure = rank == 3 ? PCELL_ERROR_DEVICE : PCELL_ERROR_FILE;
    assert_error(pcell_cluster_agree(cluster, rank < 3 ? PCELL_OK : failure, "broken"),
                 PCELL_ERROR_DEVICE, "rank 3: broken");
}

START_TEST(the_lowest_ranks_failure_prevails)
{
    run_on_ranks(7, fail_from_rank_three_on, NULL);
}

static void gather_unequal_parts(pcell_cluster *cluster, const void *context)
{
    char all[2 * TESTED_RANKS] = {0};
    const bool differs = pcell_cluster_rank(cluster) == *(const size_t *)context;
    assert_discord(pcell_cluster_gather(cluster, "ab", differs ? 2 : 1, all));
}

static void leave_early(pcell_cluster *cluster, const void *context)
{
    if (pcell_cluster_rank(cluster) != *(const size_t *)context)
        assert_discord(pcell_cluster_agree(cluster, PCELL_OK, NULL));
}

static void run_unequal_ranges(pcell_cluster *cluster, const void *context)
{
    const bool differs = pcell_cluster_rank(cluster) == *(const size_t *)context;
    struct arrays arrays;
    assert_discord(run_round(cluster, NULL, plain_round(differs ? 99 : 100), &arrays));
}

START_TEST(a_rank_that_does_other_work_fails_all)
{
    const size_t odd_rank = (size_t)_i;
    run_on_ranks(5, gather_unequal_parts, &odd_rank);
    run_on_ranks(5, leave_early, &odd_rank);
    run_on_ranks(5, run_unequal_ranges, &odd_rank);
}

START_TEST(a_rank_that_cannot_start_stops_all)
{
    assert_obstacle_stops_all(4, (size_t)_i, "no threads here");
}

START_TEST(no_cluster_is_one_rank_that_makes_no_calls)
{
    ck_assert_uint_eq(pcell_cluster_rank(NULL), 0);
    ck_assert_uint_eq(pcell_cluster_size(NULL), 1);
    ck_assert_ptr_null(pcell_cluster_lease(NULL));
    assert_error(pcell_cluster_agree(NULL, PCELL_OK, NULL), PCELL_ERROR_ARGUMENT, "is NULL");
    assert_error(pcell_cluster_gather(NULL, NULL, 0, NULL), PCELL_ERROR_ARGUMENT, "is NULL");
    pcell_cluster_free(NULL);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("exchanges");
    TCase *sharing = add_case(suite, "sharing");
    tcase_add_loop_test(sharing, every_rank_gathers_all_parts_in_order, 1, TESTED_RANKS + 1);
    tcase_add_test(sharing, a_part_may_be_longer_than_a_message);
    tcase_add_loop_test(sharing, sums_have_the_bits_of_one_tree, 1, TESTED_RANKS + 1);
    tcase_add_test(sharing, ranks_may_outnumber_the_segments);
    tcase_add_loop_test(sharing, ranks_share_a_users_round_and_all_get_its_outputs, 1,
                        TESTED_RANKS + 1);

    TCase *failures = add_case(suite, "failures");
    tcase_add_test(failures, a_failed_segment_fails_every_rank);
    tcase_add_test(failures, a_shared_output_is_refused);
    tcase_add_loop_test(failures, any_ranks_failure_reaches_all_and_stays, 0, TESTED_RANKS - 1);
    tcase_add_test(failures, the_lowest_ranks_failure_prevails);
    tcase_add_loop_test(failures, a_rank_that_does_other_work_fails_all, 0, 5);
    tcase_add_loop_test(failures, a_rank_that_cannot_start_stops_all, 0, 4);
    tcase_add_test(failures, no_cluster_is_one_rank_that_makes_no_calls);
    return suite;
}
