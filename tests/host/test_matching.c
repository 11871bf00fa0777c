/* The public matcher against brute force, and the inputs that have broken others. */
#include "tests/common/faults.h"
#include "tests/kernels/vector_sets.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#define assert_refused(call, words) assert_error(call, PCELL_ERROR_ARGUMENT, words)

static const struct kind {
    pcell_type type;
    pcell_norm norm;
} kinds[] = {
    {PCELL_FLOAT32, PCELL_NORM_L2},    {PCELL_FLOAT32, PCELL_NORM_L1},
    {PCELL_UINT8, PCELL_NORM_L2},      {PCELL_UINT8, PCELL_NORM_L1},
    {PCELL_UINT8, PCELL_NORM_HAMMING}, {PCELL_UINT32, PCELL_NORM_L2},
    {PCELL_UINT32, PCELL_NORM_L1},     {PCELL_UINT32, PCELL_NORM_HAMMING},
    {PCELL_FLOAT64, PCELL_NORM_L2},
};

static pcell_match_options random_options(pcell_norm norm, uint64_t *state)
{
    pcell_match_options options = match_options(norm, 1);
    options.cross_check = random_below(state, 2);
    options.ratio = random_below(state, 2) ? 0 : random_between(state, 0.9, 1);
    if (!options.cross_check && options.ratio == 0)
        options.k += (unsigned)random_below(state, PCELL_MAX_MATCHES_PER_POINT);
    if (random_below(state, 3) == 0)
        options.max_distance = (double)random_below(state, 12);
    options.memory_bytes = (size_t)1 << random_below(state, 24);
    return options;
}

START_TEST(any_options_give_brute_force)
{
    const pcell_type type = kinds[_i].type;
    uint64_t state = (uint64_t)_i;
    for (int trial = 0; trial < 2 * ISA_COUNT * SPREAD_COUNT; trial++) {
        const enum spread spread = (enum spread)(trial % SPREAD_COUNT);
        const size_t width = 1 + random_below(&state, (size_t)1 << random_below(&state, 8));
        const pcell_match_options options = random_options(kinds[_i].norm, &state);
        check_matches(
            test_lease(0, trial % ISA_COUNT),
            make_vectors(type, spread, random_below(&state, 200), width, random_bits(&state)),
            make_vectors(type, spread, random_below(&state, 700), width, random_bits(&state)),
            &options);
    }
}

START_TEST(the_widest_rows_do_not_overflow)
{
    const pcell_type type = kinds[_i].type;
    const pcell_match_options options = match_options(kinds[_i].norm, 2);
    for (enum spread spread = SPREAD_EVEN; spread <= SPREAD_MAGNITUDE; spread += SPREAD_MAGNITUDE)
        check_matches(NULL, make_vectors(type, spread, 3, 1 << 16, 2),
                      make_vectors(type, spread, 35, 1 << 16, 4), &options);
}

static pcell_match found[8];

static size_t matched(const float *set1, size_t count1, const float *set2, size_t count2,
                      pcell_match_options options)
{
    size_t count = 0;
    assert_ok(pcell_match_sets(NULL, pcell_vectors_of(set1, count1, 1, PCELL_FLOAT32),
                               pcell_vectors_of(set2, count2, 1, PCELL_FLOAT32), &options, found,
                               &count));
    return count;
}

START_TEST(the_cross_check_keeps_mutual_pairs_either_way_round)
{
    pcell_match_options options = match_options(PCELL_NORM_L2, 1);
    options.cross_check = true;
    const float sets[2][2] = {{0, 3}, {1, 10}};
    ck_assert_uint_eq(matched(sets[_i], 2, sets[1 - _i], 2, options), 1);
    ck_assert(found->index1 == 0 && found->index2 == 0 && found->distance == 1);

    const float ties[2][3] = {{9, 0, 2}, {1, 1, 20}};
    ck_assert_uint_eq(matched(ties[_i], 3, ties[1 - _i], 3, options), 1);
    ck_assert(found->index1 == 1 - _i && found->index2 == _i);
}

START_TEST(the_ratio_is_of_rooted_distances)
{
    pcell_match_options options = match_options(PCELL_NORM_L2, 2);
    options.ratio = 0.8;
    const float zero = 0;
    ck_assert_uint_eq(matched(&zero, 1, (float[]){17, 20}, 2, options), 0);
    ck_assert_uint_eq(matched(&zero, 1, (float[]){20, 15}, 2, options), 1);
    ck_assert_uint_eq(matched(&zero, 1, (float[]){0, 0}, 2, options), 0);
    ck_assert_uint_eq(matched(&zero, 1, (float[]){17}, 1, options), 1);
    ck_assert_uint_eq(matched(&zero, 1, NULL, 0, options), 0);
}

START_TEST(a_limit_has_the_rule_of_a_radius)
{
    pcell_match_options options = match_options(PCELL_NORM_L2, 2);
    options.max_distance = 0.1;
    ck_assert_uint_eq(matched((float[]){0}, 1, (float[]){0.1F, 0.10000001F}, 2, options), 1);

    const uint8_t corners[2][3] = {{0, 0, 0}, {1, 1, 1}};
    const pcell_vectors both = pcell_vectors_of(corners, 2, 3, PCELL_UINT8);
    options.max_distance = sqrt(3);
    check_matches(NULL, both, both, &options);
    assert_searches(NULL, NULL, both, both, 2, sqrt(3));
}

START_TEST(opposite_bytes_are_exactly_as_far_as_they_can_be)
{
    const double distances[] = {sqrt(8323200), 32640, 1024};
    uint8_t rows[2][128] = {0};
    memset(rows[1], 255, sizeof rows[1]);
    const pcell_match_options options = match_options((pcell_norm)_i, 1);
    size_t count = 0;
    assert_ok(pcell_match_sets(NULL, pcell_vectors_of(rows[0], 1, 128, PCELL_UINT8),
                               pcell_vectors_of(rows[1], 1, 128, PCELL_UINT8), &options, found,
                               &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_double_eq(found->distance, distances[_i]);
}

START_TEST(indices_go_beyond_eighteen_bits)
{
    const pcell_vectors set2 = make_vectors(PCELL_UINT8, SPREAD_EVEN, 300000, 8, 2);
    const pcell_vectors last =
        pcell_vectors_of((const char *)set2.data + (size_t)8 * 299997, 3, 8, PCELL_UINT8);
    pcell_match_options options = match_options((pcell_norm)_i, 1);
    options.cross_check = true;
    check_matches(NULL, last, set2, &options);
}

enum { SAMPLES = 3, CAPACITY = 500, PAIRS = SAMPLES * SAMPLES };

/* Every sample against every other, half of the sides prepared. */
START_TEST(a_batch_takes_valid_counts_prepared_sets_and_the_background)
{
    const size_t valid[SAMPLES] = {0, 1, 9999};
    const pcell_match_options options = match_options(kinds[_i].norm, 2);
    pcell_vectors first =
        make_vectors(kinds[_i].type, SPREAD_EVEN, (size_t)SAMPLES * CAPACITY, 10, 2);
    first.count = CAPACITY;
    pcell_match_side sides[SAMPLES];
    pcell_descriptors *prepared[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        sides[i] = (pcell_match_side){NULL, pcell_vectors_sample(first, i, valid[i])};
        assert_ok(pcell_descriptors_prepare(NULL, sides[i].vectors, options.norm, &prepared[i]));
    }
    pcell_match_pair pairs[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        pairs[i] = (pcell_match_pair){sides[i / SAMPLES], sides[i % SAMPLES],
                                      test_memory(CAPACITY, 2 * sizeof(pcell_match)), 0};
        pairs[i].set1.prepared = i % 2 ? NULL : prepared[i / SAMPLES];
        pairs[i].set2.prepared = i % 4 > 1 ? NULL : prepared[i % SAMPLES];
    }
    pcell_match_job *job = NULL;
    assert_ok(pcell_match_submit(NULL, pairs, PAIRS, &options, &job));
    while (pcell_match_job_wait(job, 0) == PCELL_TIMEOUT)
        continue;
    assert_ok(pcell_match_job_wait(job, PCELL_WAIT_FOREVER));
    pcell_match_job_free(job);

    for (const pcell_match_pair *pair = pairs; pair < pairs + PAIRS; pair++)
        assert_matches(pair->set1.vectors, pair->set2.vectors, &options, pair->matches,
                       pair->count);
    ck_assert_uint_eq(pairs[PAIRS - 1].count, (size_t)2 * CAPACITY);
    for (size_t i = 0; i < SAMPLES; i++)
        pcell_descriptors_free(prepared[i]);
}

START_TEST(a_failure_names_its_pair_and_leaves_no_counts)
{
    const float numbers[] = {1, 2e15F};
    const pcell_match_side good = {NULL, pcell_vectors_of(numbers, 1, 1, PCELL_FLOAT32)};
    const pcell_match_side bad = {NULL, pcell_vectors_of(numbers, 2, 1, PCELL_FLOAT32)};
    pcell_match_pair pairs[] = {{good, good, found, 9}, {good, bad, found + 1, 9}};
    pcell_match_job *job = NULL;
    assert_ok(pcell_match_submit(NULL, pairs, 2, NULL, &job));
    assert_refused(pcell_match_job_wait(job, PCELL_WAIT_FOREVER),
                   "pair 1: set 2: out of range: row 1");
    pcell_match_job_free(job);
    ck_assert_uint_eq(pairs[0].count + pairs[1].count, 0);

    pairs[1].set2.vectors.dimensions = 2;
    assert_refused(pcell_match_submit(NULL, pairs, 2, NULL, &job), "pair 1: the dimensions differ");
    ck_assert_ptr_null(job);
}

START_TEST(bad_options_are_named)
{
    const struct {
        pcell_match_options options;
        const char *words;
    } cases[] = {
        {{.k = 0}, "k must be from 1 to 64"},
        {{.k = 65}, "k must be from 1 to 64"},
        {{.k = 2, .cross_check = true}, "the cross-check keeps only the best"},
        {{.k = 3, .ratio = 0.5}, "the ratio test keeps only the best"},
        {{.k = 1, .ratio = 1.5}, "the ratio must be"},
        {{.k = 1, .max_distance = -1}, "the distance limit"},
        {{.k = 1, .norm = PCELL_NORM_HAMMING}, "not for floats"},
        {{.k = 1, .norm = PCELL_NORM_L1}, "prepared for another norm"},
    };
    const pcell_vectors set = make_vectors(PCELL_FLOAT32, SPREAD_EVEN, 1, 1, 2);
    pcell_descriptors *prepared = NULL;
    assert_ok(pcell_descriptors_prepare(NULL, set, PCELL_NORM_L2, &prepared));
    pcell_match_pair pair = {{NULL, set}, {prepared, set}, found, 0};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pcell_match_options options = cases[i].options;
        options.size = sizeof options;
        assert_refused(pcell_match_pairs(NULL, &pair, 1, &options), cases[i].words);
    }
    pcell_descriptors_free(prepared);
}

static size_t peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss;
}

/* Their matrix of distances would take 144 MB. */
START_TEST(memory_stays_small_when_every_pair_passes_the_filter)
{
    enum { ROWS = 6000 };
    const pcell_vectors set = make_vectors(PCELL_FLOAT32, SPREAD_ONE_ROW, ROWS, 16, 2);
    pcell_match *matches = test_memory(ROWS, 2 * sizeof *matches);
    const pcell_match_options options = match_options(PCELL_NORM_L2, 2);
    const size_t before = peak_kilobytes();
    size_t count = 0;
    assert_ok(pcell_match_sets(test_lease(1, PCELL_ISA_BEST), set, set, &options, matches, &count));
    ck_assert_uint_lt(peak_kilobytes() - before, 8 << 10);
    ck_assert(count == (size_t)2 * ROWS && matches[count - 1].index2 == 1);
}

START_TEST(sets_larger_than_the_devices_are_matched_in_slabs)
{
    enum { CAP = 256 << 10 };
    if (!watch_devices(2))
        return;
    const pcell_type type = kinds[_i].type;
    const size_t width = type == PCELL_UINT8 ? 128 : 32;
    const pcell_vectors set1 = make_vectors(type, SPREAD_TIES, 700, width, 2);
    const pcell_vectors set2 = make_vectors(type, SPREAD_TIES, 2100, width, 4);
    pcell_match_options options = match_options(kinds[_i].norm, 1);
    options.cross_check = true;
    pcell_lease *lease = capped_lease(PCELL_DEVICE_CPU | PCELL_DEVICE_OPENCL, CAP);
    check_matches(lease, set1, set2, &options);
    for (size_t device = 1; device <= 2; device++) {
        ck_assert_uint_gt(device_usage_of(lease, device).segments, 0);
        ck_assert_str_eq(device_usage_of(lease, device).warning, "");
    }
}

START_TEST(ten_thousand_pairs_pass_through_a_small_device)
{
    enum { MANY = 10000, ROWS = 2 };
    if (!watch_devices(1))
        return;
    const pcell_match_side side = {NULL, make_vectors(PCELL_UINT8, SPREAD_EVEN, ROWS, 32, 1)};
    const size_t count = getenv("POINTCELL_SMALL_TESTS") ? MANY / 100 : MANY;
    pcell_match_pair *pairs = test_memory(count, sizeof *pairs);
    pcell_match *matches = test_memory(count * ROWS, sizeof *matches);
    for (size_t i = 0; i < count; i++)
        pairs[i] = (pcell_match_pair){side, side, matches + i * ROWS, 0};
    assert_ok(pcell_match_pairs(capped_lease(PCELL_DEVICE_OPENCL, 256 << 10), pairs, count, NULL));
    for (size_t i = 0; i < count * ROWS; i++)
        ck_assert_int_eq(matches[i].index2, (int)(i % ROWS));
}
END_TEST

START_TEST(a_prepared_set_goes_to_a_device_once)
{
    enum { ROWS = 256, WIDTH = 128, HEAP_BYTES = 16 };
    if (!watch_devices(1))
        return;
    pcell_lease *lease = capped_lease(PCELL_DEVICE_OPENCL, 0);
    pcell_descriptors *sets[2];
    for (size_t i = 0; i < 2; i++)
        assert_ok(pcell_descriptors_prepare(
            lease, make_vectors(PCELL_FLOAT32, SPREAD_EVEN, ROWS, WIDTH, i), PCELL_NORM_L2,
            &sets[i]));
    uint64_t sent[2];
    for (size_t i = 0; i < 2; i++) {
        pcell_match_pair pair = {{.prepared = sets[i]},
                                 {.prepared = sets[1 - i]},
                                 test_memory(ROWS, sizeof(pcell_match)),
                                 0};
        assert_ok(pcell_match_pairs(lease, &pair, 1, NULL));
        sent[i] = device_usage_of(lease, 1).bytes_sent;
    }
    ck_assert_uint_gt(sent[0], 2 * sizeof(float[ROWS][WIDTH]));
    ck_assert_uint_lt(sent[1] - sent[0], (size_t)2 * ROWS * HEAP_BYTES);
    pcell_descriptors_free(sets[0]);
    pcell_descriptors_free(sets[1]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("matching");
    TCase *tests = add_case(suite, "matching");
    tcase_add_loop_test(tests, any_options_give_brute_force, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tests, the_widest_rows_do_not_overflow, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tests, the_cross_check_keeps_mutual_pairs_either_way_round, 0, 2);
    tcase_add_test(tests, a_limit_has_the_rule_of_a_radius);
    tcase_add_test(tests, the_ratio_is_of_rooted_distances);
    tcase_add_loop_test(tests, opposite_bytes_are_exactly_as_far_as_they_can_be, 0, 3);
    tcase_add_loop_test(tests, indices_go_beyond_eighteen_bits, 0, 3);
    tcase_add_loop_test(tests, a_batch_takes_valid_counts_prepared_sets_and_the_background, 0,
                        COUNT_OF(kinds));
    tcase_add_test(tests, a_failure_names_its_pair_and_leaves_no_counts);
    tcase_add_test(tests, bad_options_are_named);

    tests = add_case(suite, "memory");
    tcase_set_tags(tests, "resources");
    tcase_add_test(tests, memory_stays_small_when_every_pair_passes_the_filter);

    tests = add_case(suite, "on devices");
    tcase_set_tags(tests, "opencl");
    tcase_add_loop_test(tests, sets_larger_than_the_devices_are_matched_in_slabs, 0, 6);
    tcase_add_test(tests, ten_thousand_pairs_pass_through_a_small_device);
    tcase_add_test(tests, a_prepared_set_goes_to_a_device_once);
    return suite;
}
