/* The scans and the walks, through the public calls that use them. */
#include "tests/kernels/checks.h"
#include "tests/kernels/vector_sets.h"

#include <math.h>
#include <stdlib.h>

/* The reference takes time in proportion to this many terms, and a simulator a thousandfold. */
static size_t affordable(size_t wanted, size_t cost_of_each)
{
    const size_t terms = getenv("POINTCELL_SMALL_TESTS") ? 2000 : 600000;
    const size_t most = terms / (cost_of_each + 1) + 1;
    return wanted < most ? wanted : most;
}

static size_t pick(const size_t *choices, int count, uint64_t *state)
{
    return choices[random_below(state, (size_t)count)];
}

static void check_scan(pcell_lease *lease, pcell_type type, size_t count, uint64_t seed)
{
    static const size_t widths[] = {1, 3, 8, 9, 16, 32, 33, 61, 128, 131};
    static const size_t ks[] = {1, 2, 7, 64};
    uint64_t state = seed * 1000 + count;
    const enum spread spread = seed % SPREAD_COUNT;
    const size_t width = affordable(pick(widths, COUNT_OF(widths), &state), 2 * count);
    const size_t queries = affordable(1 + random_below(&state, 300), count * width);
    const pcell_vectors base = make_vectors(type, spread, count, width, random_bits(&state));
    const pcell_vectors probes = make_vectors(type, spread, queries, width, random_bits(&state));

    const pcell_index_options options =
        index_options(seed < 7 ? PCELL_PATH_DOT : PCELL_PATH_DIRECT);
    assert_searches(lease, &options, base, probes, pick(ks, COUNT_OF(ks), &state), INFINITY);

    const size_t norms = type == PCELL_UINT8 ? 3 : 2;
    for (pcell_norm norm = 0; norm < norms; norm++) {
        pcell_match_options matching = match_options(norm, 1);
        matching.cross_check = random_below(&state, 2);
        matching.k = matching.cross_check ? 1 : (unsigned)pick(ks, COUNT_OF(ks), &state);
        check_matches(lease, probes, base, &matching);
    }
}

void check_scan_floats(pcell_lease *lease, size_t count, uint64_t seed)
{
    check_scan(lease, PCELL_FLOAT32, count, seed);
}

void check_scan_doubles(pcell_lease *lease, size_t count, uint64_t seed)
{
    check_scan(lease, PCELL_FLOAT64, count, seed);
}

void check_scan_bytes(pcell_lease *lease, size_t count, uint64_t seed)
{
    check_scan(lease, PCELL_UINT8, count, seed);
}

void check_scan_words(pcell_lease *lease, size_t count, uint64_t seed)
{
    check_scan(lease, PCELL_UINT32, count, seed);
}

static void check_walk(pcell_lease *lease, pcell_type type, size_t k, size_t count, uint64_t seed)
{
    const enum spread spread = seed % SPREAD_COUNT;
    const size_t width = seed < 7 ? 3 : 1 + seed % 3;
    count += type == PCELL_FLOAT32 ? MOST_NEIGHBORS : 0; /* Or k would be cut to suit a packet. */
    const pcell_vectors base = make_vectors(type, spread, count, width, seed + count);
    const pcell_vectors queries =
        make_vectors(type, spread, affordable(600, 4 * count), width, seed);
    const pcell_index_options options = index_options(PCELL_PATH_TREE);
    assert_searches(lease, &options, base, queries, k, seed % 4 == 3 ? 1 : INFINITY);
}

void check_walk_floats(pcell_lease *lease, size_t count, uint64_t seed)
{
    check_walk(lease, PCELL_FLOAT32, MOST_NEIGHBORS + 1 + 20 * seed, count, seed);
}

void check_walk_doubles(pcell_lease *lease, size_t count, uint64_t seed)
{
    check_walk(lease, PCELL_FLOAT64, 1 + seed * seed, count, seed);
}

void check_small_pairs(pcell_lease *lease, size_t count, uint64_t seed)
{
    enum { PAIRS = 3 };
    const pcell_match_options options = match_options(PCELL_NORM_HAMMING, 2);
    pcell_match_pair pairs[PAIRS] = {0};
    for (size_t i = 0; i < PAIRS; i++) {
        pairs[i].set1.vectors = make_vectors(PCELL_UINT32, SPREAD_EVEN, 2 * i, 2, seed + i);
        pairs[i].set2.vectors = make_vectors(PCELL_UINT32, SPREAD_EVEN, count, 2, seed + 9 * i + 1);
        pairs[i].matches = test_memory(2 * i * options.k, sizeof(pcell_match));
    }
    assert_ok(pcell_match_pairs(lease, pairs, PAIRS, &options));
    for (const pcell_match_pair *pair = pairs; pair < pairs + PAIRS; pair++)
        assert_matches(pair->set1.vectors, pair->set2.vectors, &options, pair->matches,
                       pair->count);
}
