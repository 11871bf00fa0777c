/* Searching and matching a set that is divided among ranks, against one process. */
#include "tests/cluster/threads.h"
#include "tests/kernels/vector_sets.h"

#include <math.h>
#include <stdlib.h>

enum { QUERIES = 70, MOST_ROWS = 400, MOST_K = 64, ROOM = QUERIES * MOST_K, TRIALS = 24 };

struct problem {
    pcell_vectors base;
    pcell_vectors queries;
    size_t ranks;
    size_t cuts[MOST_RANKS + 1]; /* Where each rank's part starts. */
};

/* A third of the parts are empty, and many are shorter than a list of neighbours. */
static void cut_at_random(struct problem *problem, uint64_t *seed)
{
    const size_t rows = problem->base.count;
    for (size_t rank = 1; rank < problem->ranks; rank++) {
        const size_t start = problem->cuts[rank - 1];
        const bool is_empty = random_below(seed, 3) == 0;
        problem->cuts[rank] = is_empty ? start : start + random_below(seed, (rows - start) / 2 + 2);
        problem->cuts[rank] = problem->cuts[rank] < rows ? problem->cuts[rank] : rows;
    }
    problem->cuts[problem->ranks] = rows;
}

static struct problem draw_problem(size_t ranks, pcell_type type, uint64_t *seed)
{
    static const size_t widths[] = {1, 3, 8, 40};
    static const size_t lengths[] = {0, 1, 9, 100, MOST_ROWS, MOST_ROWS};
    const size_t dimensions = widths[random_below(seed, COUNT_OF(widths))];
    const size_t rows = lengths[random_below(seed, COUNT_OF(lengths))];
    const enum spread spread = (enum spread)random_below(seed, SPREAD_COUNT);
    struct problem problem = {.ranks = ranks};
    problem.base = make_vectors(type, spread, rows, dimensions, random_bits(seed));
    problem.queries = make_vectors(type, spread, QUERIES, dimensions, random_bits(seed));
    cut_at_random(&problem, seed);
    return problem;
}

static pcell_type draw_type(uint64_t *seed)
{
    static const pcell_type types[] = {PCELL_UINT8, PCELL_UINT32, PCELL_FLOAT32, PCELL_FLOAT64};
    return types[random_below(seed, COUNT_OF(types))];
}

static pcell_vectors own_part(const pcell_cluster *cluster, const struct problem *problem)
{
    const size_t *cut = &problem->cuts[pcell_cluster_rank(cluster)];
    pcell_vectors part = problem->base;
    part.data = (const char *)part.data + cut[0] * part.stride;
    part.count = cut[1] - cut[0];
    return part;
}

/* ---- Neighbours ---- */

struct found_lists {
    int64_t indices[ROOM];
    double distances[ROOM];
    uint32_t counts[QUERIES];
};

struct search {
    struct problem problem;
    pcell_index_options options;
    size_t k;
    double radius;
    struct found_lists nearest;
    pcell_neighbor_lists *within;
};

static pcell_status find_nearest(pcell_lease *lease, const pcell_index *index,
                                 pcell_vectors queries, size_t k, double radius,
                                 struct found_lists *found)
{
    memset(found, 0, sizeof *found);
    const pcell_neighbors answers = {found->indices, found->distances, found->counts, PCELL_INT64,
                                     PCELL_FLOAT64};
    return pcell_index_hybrid(lease, index, queries, k, radius, answers);
}

/* Fills in the answers, and frees the index. */
static void ask(pcell_lease *lease, pcell_index *index, struct search *search)
{
    const pcell_vectors queries = search->problem.queries;
    assert_ok(find_nearest(lease, index, queries, search->k, search->radius, &search->nearest));
    assert_ok(pcell_index_radius(lease, index, queries, search->radius, PCELL_INT32, PCELL_FLOAT32,
                                 &search->within));
    pcell_index_free(index);
}

static void assert_same_lists(const pcell_neighbor_lists *a, const pcell_neighbor_lists *b)
{
    ck_assert_mem_eq(a->splits, b->splits, (QUERIES + 1) * sizeof *a->splits);
    const size_t count = (size_t)a->splits[QUERIES];
    ck_assert_mem_eq(a->indices, b->indices, count * sizeof(int32_t));
    ck_assert_mem_eq(a->distances, b->distances, count * sizeof(float));
}

static void compare_search(pcell_cluster *cluster, const void *context)
{
    const struct search *alone = context;
    struct search own = *alone;
    pcell_index *index = NULL;
    assert_ok(
        pcell_cluster_index_build(cluster, own_part(cluster, &own.problem), &own.options, &index));
    ask(pcell_cluster_lease(cluster), index, &own);
    ck_assert_mem_eq(&own.nearest, &alone->nearest, sizeof own.nearest);
    assert_same_lists(own.within, alone->within);
    pcell_neighbor_lists_free(own.within);
}

/* Infinite, or with one row right on the boundary. */
static double draw_radius(const struct problem *problem, uint64_t *seed)
{
    const size_t k = 1 + random_below(seed, 60);
    const struct found *nearest =
        reference_nearest(problem->base, problem->queries, 0, PCELL_NORM_L2, k);
    return random_below(seed, 3) == 0 ? INFINITY : sqrt(nearest[k - 1].distance);
}

START_TEST(searches_give_the_same_bits)
{
    pcell_lease *lease = test_lease(1, PCELL_ISA_BEST);
    uint64_t seed = (uint64_t)_i;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct search search = {.problem = draw_problem((size_t)_i, draw_type(&seed), &seed),
                                .options = index_options(PCELL_PATH_AUTO)};
        search.k = 1 + random_below(&seed, trial % 2 ? MOST_K : 3);
        search.radius = draw_radius(&search.problem, &seed);
        if (trial % 4 == 0)
            search.options.memory_bytes = 1 << 17; /* The queries go a few at a time. */
        pcell_index *index = NULL;
        assert_ok(pcell_index_build(lease, search.problem.base, &search.options, &index));
        ask(lease, index, &search);
        run_on_ranks((size_t)_i, compare_search, &search);
        pcell_neighbor_lists_free(search.within);
    }
}

/* ---- Matches ---- */

struct matching {
    struct problem problem;
    pcell_match_options options;
    pcell_match matches[ROOM];
    size_t count;
};

static pcell_status match_own_part(pcell_cluster *cluster, struct matching *own)
{
    return pcell_cluster_match_sets(cluster, own->problem.queries, own_part(cluster, &own->problem),
                                    &own->options, own->matches, &own->count);
}

static void compare_matches(pcell_cluster *cluster, const void *context)
{
    const struct matching *alone = context;
    struct matching own = {.problem = alone->problem, .options = alone->options};
    assert_ok(match_own_part(cluster, &own));
    ck_assert_uint_eq(own.count, alone->count);
    ck_assert_mem_eq(own.matches, alone->matches, own.count * sizeof *own.matches);
}

static pcell_match_options draw_match_options(const struct problem *problem, uint64_t *seed)
{
    const pcell_type type = problem->base.type;
    const bool has_bits = type == PCELL_UINT8 || type == PCELL_UINT32;
    pcell_match_options options =
        match_options((pcell_norm)random_below(seed, has_bits ? 3 : 2), 1);
    options.cross_check = random_below(seed, 2);
    options.ratio = random_below(seed, 2) ? 0.95 : 0;
    if (!options.cross_check && options.ratio == 0)
        options.k = 1 + (unsigned)random_below(seed, MOST_K);
    if (random_below(seed, 4) == 0 && options.norm != PCELL_NORM_L2)
        options.max_distance =
            reference_nearest(problem->base, problem->queries, 0, options.norm, 1)->distance;
    return options;
}

START_TEST(matches_give_the_same_bits)
{
    pcell_lease *lease = test_lease(1, PCELL_ISA_BEST);
    uint64_t seed = 100 + (uint64_t)_i;
    size_t all_matches = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        struct matching alone = {.problem = draw_problem((size_t)_i, draw_type(&seed), &seed)};
        alone.options = draw_match_options(&alone.problem, &seed);
        assert_ok(pcell_match_sets(lease, alone.problem.queries, alone.problem.base, &alone.options,
                                   alone.matches, &alone.count));
        run_on_ranks((size_t)_i, compare_matches, &alone);
        all_matches += alone.count;
    }
    ck_assert_uint_gt(all_matches, 1000);
}

/* ---- Failures ---- */

static struct problem three_equal_parts(void)
{
    return (struct problem){make_vectors(PCELL_FLOAT32, SPREAD_EVEN, 30, 4, 2),
                            make_vectors(PCELL_FLOAT32, SPREAD_EVEN, QUERIES, 4, 4),
                            3,
                            {0, 10, 20, 30}};
}

static void build_with_huge_number(pcell_cluster *cluster, const void *problem)
{
    pcell_index *index = NULL;
    assert_error(pcell_cluster_index_build(cluster, own_part(cluster, problem), NULL, &index),
                 PCELL_ERROR_ARGUMENT, "rank 2: the base: out of range: row 25 ");
    ck_assert_ptr_null(index);
}

static void match_with_huge_number(pcell_cluster *cluster, const void *problem)
{
    struct matching own = {.problem = *(const struct problem *)problem,
                           .options = match_options(PCELL_NORM_L2, 1),
                           .count = 1};
    assert_error(match_own_part(cluster, &own), PCELL_ERROR_ARGUMENT,
                 "rank 2: set 2: out of range: row 25 ");
    ck_assert_uint_eq(own.count, 0);
}

START_TEST(a_bad_row_is_named_by_its_place_in_the_whole)
{
    const struct problem problem = three_equal_parts();
    ((float *)problem.base.data)[25 * problem.base.dimensions] = 1e30F;
    run_on_ranks(problem.ranks, build_with_huge_number, &problem);
    run_on_ranks(problem.ranks, match_with_huge_number, &problem);
}

static void build_from_unlike_parts(pcell_cluster *cluster, const void *problem)
{
    pcell_vectors part = own_part(cluster, problem);
    part.dimensions -= is_last_rank(cluster);
    pcell_index *index = NULL;
    assert_error(pcell_cluster_index_build(cluster, part, NULL, &index), PCELL_ERROR_ARGUMENT,
                 "the parts of ranks 0 and 2 differ");
}

/* The sizes are refused before any row is read. */
static void build_from_too_many_rows(pcell_cluster *cluster, const void *problem)
{
    pcell_vectors part = own_part(cluster, problem);
    part.count = 1 << 30;
    pcell_index *index = NULL;
    assert_error(pcell_cluster_index_build(cluster, part, NULL, &index), PCELL_ERROR_ARGUMENT,
                 "3221225472 rows, more than the limit");
}

START_TEST(parts_must_make_one_base)
{
    const struct problem problem = three_equal_parts();
    run_on_ranks(problem.ranks, build_from_unlike_parts, &problem);
    run_on_ranks(problem.ranks, build_from_too_many_rows, &problem);
}

enum difference { IN_K, IN_RADIUS, IN_COUNT, IN_ROWS, DIFFERENCES };

struct quarrel {
    struct problem problem;
    enum difference difference;
};

static enum difference own_difference(const pcell_cluster *cluster, const struct quarrel *quarrel)
{
    return is_last_rank(cluster) ? quarrel->difference : DIFFERENCES;
}

static pcell_vectors queries_with(const struct problem *problem, enum difference difference)
{
    pcell_vectors queries = difference == IN_ROWS ? problem->base : problem->queries;
    queries.count = difference == IN_COUNT ? 19 : 20;
    return queries;
}

static void search_differently(pcell_cluster *cluster, const void *context)
{
    const struct problem *problem = &((const struct quarrel *)context)->problem;
    const enum difference own = own_difference(cluster, context);
    pcell_index *index = NULL;
    assert_ok(pcell_cluster_index_build(cluster, own_part(cluster, problem), NULL, &index));
    struct found_lists found;
    assert_discord(find_nearest(pcell_cluster_lease(cluster), index, queries_with(problem, own),
                                own == IN_K ? 2 : 3, own == IN_RADIUS ? 1 : 2, &found));
    pcell_index_free(index);
}

static void match_differently(pcell_cluster *cluster, const void *context)
{
    const enum difference difference = own_difference(cluster, context);
    struct matching own = {.problem = ((const struct quarrel *)context)->problem,
                           .options = match_options(PCELL_NORM_L2, difference == IN_K ? 2 : 3)};
    own.options.max_distance = difference == IN_RADIUS ? 1 : 2;
    own.problem.queries = queries_with(&own.problem, difference);
    assert_discord(match_own_part(cluster, &own));
}

START_TEST(ranks_with_different_questions_all_fail)
{
    const struct quarrel quarrel = {three_equal_parts(), (enum difference)_i};
    run_on_ranks(quarrel.problem.ranks, search_differently, &quarrel);
    run_on_ranks(quarrel.problem.ranks, match_differently, &quarrel);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("shards");
    TCase *all = add_case(suite, "all");
    tcase_add_loop_test(all, searches_give_the_same_bits, 1, 8);
    tcase_add_loop_test(all, matches_give_the_same_bits, 1, 8);
    tcase_add_test(all, a_bad_row_is_named_by_its_place_in_the_whole);
    tcase_add_test(all, parts_must_make_one_base);
    tcase_add_loop_test(all, ranks_with_different_questions_all_fail, 0, DIFFERENCES);
    return suite;
}
