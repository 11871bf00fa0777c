/* What every test program shares. Each defines test_suite(); main() is here. */
#ifndef TESTS_COMMON_HARNESS_H
#define TESTS_COMMON_HARNESS_H

#include <pointcell/status.h>

#include <check.h>
#include <stdint.h>
#include <string.h>

Suite *test_suite(void);

/* Adds an empty case to a suite. Its time limit only ends a hang. */
TCase *add_case(Suite *suite, const char *name);

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

void assert_ok_at(pcell_status status, const char *file, int line);
#define assert_ok(call) assert_ok_at(call, __FILE__, __LINE__)

/* Asserts that a call fails with `expected`, and that the message contains `words`. */
void assert_error_at(pcell_status status, pcell_status expected, const char *words,
                     const char *file, int line);
#define assert_error(call, expected, words)                                                        \
    assert_error_at(call, expected, words, __FILE__, __LINE__)

/* A file's path under $POINTCELL_DATA, or NULL, after saying that it is skipped. Paths from this
 * and from scratch_path() last until the test ends. */
const char *data_path(const char *relative);

/* The path of a file in examples/. */
const char *example_path(const char *name);

/* A path in a folder that is this test's own, and is removed after it. */
const char *scratch_path(const char *name);

/* A seeded generator: the state is the seed. */
uint64_t random_bits(uint64_t *state);
size_t random_below(uint64_t *state, size_t limit);
double random_between(uint64_t *state, double low, double high);
double random_gaussian(uint64_t *state);

#endif
