#include "tests/common/harness.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HANG_SECONDS = 300, MOST_PATHS = 256, OPEN_FOLDERS = 16 };

static char scratch_root[PATH_MAX];

TCase *add_case(Suite *suite, const char *name)
{
    TCase *added = tcase_create(name);
    tcase_set_timeout(added, HANG_SECONDS);
    suite_add_tcase(suite, added);
    return added;
}

void assert_ok_at(pcell_status status, const char *file, int line)
{
    if (status != PCELL_OK)
        ck_abort_msg("%s:%d: status %d: %s", file, line, status, pcell_last_error());
}

void assert_error_at(pcell_status status, pcell_status expected, const char *words,
                     const char *file, int line)
{
    if (status != expected || !strstr(pcell_last_error(), words))
        ck_abort_msg("%s:%d: wanted status %d with \"%s\", got %d with \"%s\"", file, line,
                     expected, words, status, pcell_last_error());
}

static const char *join(const char *folder, const char *name)
{
    static char *paths[MOST_PATHS];
    static size_t count;
    ck_assert_uint_lt(count, MOST_PATHS);
    ck_assert_int_gt(asprintf(&paths[count], "%s/%s", folder, name), 0);
    return paths[count++];
}

const char *data_path(const char *relative)
{
    const char *folder = getenv("POINTCELL_DATA");
    if (folder && access(folder, R_OK) == 0)
        return join(folder, relative);
    printf("skipped: %s, since POINTCELL_DATA names no folder\n", relative);
    fflush(stdout);
    return NULL;
}

const char *example_path(const char *name)
{
    const char *folder = getenv("POINTCELL_EXAMPLES");
    ck_assert_msg(folder, "POINTCELL_EXAMPLES must name the folder of the examples");
    return join(folder, name);
}

const char *scratch_path(const char *name)
{
    static char folder[PATH_MAX];
    if (!folder[0]) {
        snprintf(folder, sizeof folder, "%s", join(scratch_root, "XXXXXX"));
        ck_assert_ptr_nonnull(mkdtemp(folder));
    }
    return join(folder, name);
}

/* SplitMix64. */
uint64_t random_bits(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = *state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

size_t random_below(uint64_t *state, size_t limit)
{
    return (size_t)(random_bits(state) % limit);
}

double random_between(uint64_t *state, double low, double high)
{
    const double unit = (double)(random_bits(state) >> 11) * 0x1p-53;
    return low + (high - low) * unit;
}

double random_gaussian(uint64_t *state)
{
    const double radius = sqrt(-2 * log(1 - random_between(state, 0, 1)));
    return radius * cos(random_between(state, 0, 2 * M_PI));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch_root, sizeof scratch_root, "%s/pointcell-test-XXXXXX",
             temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return EXIT_FAILURE;
    }

    /* Each test gets a process, and with it a StarPU, of its own. */
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    nftw(scratch_root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
