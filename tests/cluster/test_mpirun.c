/* pointcell-mpi and libpointcell-mpi under mpirun, against the plain program. The tests work in
 * their scratch folder. */
#include "tests/cluster/files.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_RANKS = 3, MOST_WORDS = 90, NAP_MICROSECONDS = 5000 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static char mpi_program[PATH_MAX];

static const char *built(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", getenv("POINTCELL_BUILD"), name);
    return path;
}

static void enter_scratch_folder(void)
{
    save_inputs();
    ck_assert_int_eq(chdir(scratch_path(".")), 0);
    built("pointcell-mpi", mpi_program);
}

/* From here on, the helpers of tests/cli/program.h run mpirun. */
static void switch_to_mpirun(void)
{
    const char *mpirun = getenv("POINTCELL_MPIRUN");
    ck_assert(mpirun && setenv("POINTCELL_PROGRAM", mpirun, 1) == 0);
}

/* mpirun's arguments, where each rank has words of its own. */
struct launch {
    const char *words[MOST_WORDS];
    size_t count;
};

static void add_words(struct launch *launch, const char *const *words)
{
    for (; *words; words++) {
        ck_assert_uint_lt(launch->count + 1, MOST_WORDS);
        launch->words[launch->count++] = *words;
    }
}

static void begin_rank(struct launch *launch)
{
    add_words(launch, launch->count > 0 ? WORDS(":", "-n", "1") : WORDS("-n", "1"));
}

static void add_command(struct launch *launch, const char *const *words, const char *devices)
{
    add_words(launch, WORDS(mpi_program));
    add_words(launch, words);
    add_words(launch, WORDS("--devices", devices, "--workers", "1"));
}

static void add_rank(struct launch *launch, const char *const *words, const char *devices)
{
    begin_rank(launch);
    add_command(launch, words, devices);
}

static const struct run *run_on_cpus(size_t ranks, const char *const *words)
{
    struct launch launch = {0};
    for (size_t rank = 0; rank < ranks; rank++)
        add_rank(&launch, words, "cpu");
    return run_program(NULL, launch.words);
}

static double number_of_rank(const struct run *run, size_t rank, const char *key)
{
    char path[64];
    snprintf(path, sizeof path, "ranks.%zu.%s", rank, key);
    return number_at(run, path);
}

/* ---- The same bits ---- */

enum command { REGISTER, KNN, MATCH, BATCH, COMMANDS };

static const struct {
    const char *words[14];
    const char *outputs[3];
} commands[COMMANDS] = {
    [REGISTER] = {{"register", "source.ply", "target.ply", "--voxel", "0", "--max-distance", "0.5",
                   "-o", "moved.ply", "--json"},
                  {"moved.ply"}},
    [KNN] = {{"knn", "base.npy", "queries.npy", "-k", "7", "--indices", "indices.npy",
              "--distances", "distances.npy", "--json"},
             {"indices.npy", "distances.npy"}},
    [MATCH] = {{"match", "queries.npy", "base.npy", "--norm", "l2", "--cross-check", "--ratio",
                "0.99", "-o", "matches.csv", "--json"},
               {"matches.csv"}},
    [BATCH] = {{"batch", "jobs.txt", "-o", "results", "--json"}, {"results"}},
};

static const char *set_aside(const char *output)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "expected-%s", output);
    return path;
}

/* Sets its outputs aside, and returns its report for the caller to release. */
static json_t *run_alone(enum command command)
{
    const struct run *run = run_program(NULL, commands[command].words);
    assert_status(run, 0);
    for (const char *const *output = commands[command].outputs; *output; output++)
        ck_assert_int_eq(rename(*output, set_aside(*output)), 0);
    return json_incref(run->json);
}

static void assert_same_outputs(enum command command)
{
    for (const char *const *output = commands[command].outputs; *output; output++) {
        if (command == BATCH)
            assert_same_batch(*output, set_aside(*output));
        else
            assert_same_file(*output, set_aside(*output));
    }
}

static void assert_all_worked(const struct run *run, size_t ranks, size_t opencl_rank)
{
    ck_assert_uint_eq(json_array_size(member(run, "ranks")), ranks);
    for (size_t rank = 0; rank < ranks; rank++) {
        const char *key = rank == opencl_rank ? "segments.opencl" : "segments.cpu";
        ck_assert_double_gt(number_of_rank(run, rank, key), 0);
    }
}

/* With an `opencl_rank` beyond the last, all are on the CPU. */
static void assert_same_as_alone(enum command command, size_t ranks, size_t opencl_rank)
{
    json_t *expected = run_alone(command);
    switch_to_mpirun();
    struct launch launch = {0};
    for (size_t rank = 0; rank < ranks; rank++)
        add_rank(&launch, commands[command].words, rank == opencl_rank ? "opencl" : "cpu");
    const struct run *run = run_program(NULL, launch.words);
    assert_status(run, 0);
    ck_assert_int_eq(number_at(run, "segments.opencl") > 0, opencl_rank < ranks);
    if (command != BATCH)
        assert_all_worked(run, ranks, opencl_rank);
    assert_same_report(run->json, expected);
    assert_same_outputs(command);
    json_decref(expected);
}

START_TEST(ranks_on_cpus_give_the_same_bits)
{
    assert_same_as_alone((enum command)_i, MOST_RANKS, MOST_RANKS);
}

/* In a batch, only rank 0 is sure to get a job. */
START_TEST(a_rank_on_opencl_gives_the_same_bits)
{
    const enum command command = (enum command)(_i % COMMANDS);
    const size_t ranks = 1 + (size_t)_i / COMMANDS;
    if (device_to_test(1))
        assert_same_as_alone(command, ranks, command == BATCH ? 0 : ranks - 1);
}

/* ---- Failures ---- */

static size_t occurrences(const char *text, const char *words)
{
    size_t count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

#define PLAIN_KNN "knn", "base.npy", "base.npy", "--quiet"
#define PLAIN_REGISTER "register", "source.ply", "target.ply"

/* Rank 1 of 3 has the odd words. */
static const struct {
    const char *words[8];
    const char *odd_words[8];
    int status;
    const char *complaint;
} mishaps[] = {
    {{PLAIN_KNN}, {"knn", "base.npy", "absent.npy"}, 2, "rank 1: absent.npy"},
    {{PLAIN_KNN}, {"knn", "queries.npy", "base.npy"}, 2, "all must see the same file"},
    {{PLAIN_KNN}, {PLAIN_KNN, "--colour"}, 2, "rank 1: "},
    {{PLAIN_REGISTER}, {PLAIN_REGISTER, "--max-distance", "9"}, 2, "not doing the same work"},
    {{PLAIN_REGISTER, "--transform", "/dev/full"}, {PLAIN_REGISTER}, 3, "/dev/full"},
};

START_TEST(one_ranks_failure_ends_all_with_one_message)
{
    switch_to_mpirun();
    struct launch launch = {0};
    for (size_t rank = 0; rank < MOST_RANKS; rank++)
        add_rank(&launch, rank == 1 ? mishaps[_i].odd_words : mishaps[_i].words, "cpu");
    const struct run *run = run_program(NULL, launch.words);
    assert_status(run, mishaps[_i].status);
    assert_contains(run->errors, mishaps[_i].complaint);
    ck_assert_uint_eq(occurrences(run->errors, "pointcell: "), 1);
}

START_TEST(a_run_that_does_not_converge_reports_once)
{
    switch_to_mpirun();
    const struct run *run =
        run_on_cpus(2, WORDS(PLAIN_REGISTER, "--max-iterations", "1", "--json"));
    assert_status(run, 1);
    ck_assert_str_eq(text_at(run, "status"), "iteration_limit");
}

/* ---- A kill ---- */

static size_t count_results(void)
{
    json_t *lines = load_results("results");
    const size_t count = json_array_size(lines);
    json_decref(lines);
    return count;
}

/* The victim is started through a shell that notes its process. */
static pid_t start_batch(size_t victim)
{
    struct launch launch = {0};
    for (size_t rank = 0; rank < MOST_RANKS; rank++) {
        begin_rank(&launch);
        if (rank == victim)
            add_words(&launch, WORDS("sh", "-c", "echo $$ >victim && exec \"$@\"", "sh"));
        add_command(&launch, commands[BATCH].words, "cpu");
    }
    return start_program(launch.words, "first-output", "first-errors");
}

static void kill_victim(void)
{
    char *text = load_file("victim", NULL);
    const pid_t victim = (pid_t)strtol(text, NULL, 10);
    free(text);
    ck_assert_int_gt(victim, 1);
    ck_assert_int_eq(kill(victim, SIGKILL), 0);
}

/* The last job writes to a pipe that nobody reads, so the batch cannot end before the kill. */
START_TEST(a_batch_survives_the_death_of_a_rank)
{
    FILE *list = fopen("jobs.txt", "a");
    ck_assert_ptr_nonnull(list);
    fputs("register source.ply target.ply --transform last.txt\n", list);
    fclose(list);
    json_decref(run_alone(BATCH));
    ck_assert_int_eq(rename("last.txt", set_aside("last.txt")), 0);
    ck_assert_int_eq(mkfifo("last.txt", 0600), 0);

    switch_to_mpirun();
    const pid_t mpirun = start_batch((size_t)_i);
    while (count_results() < 2)
        usleep(NAP_MICROSECONDS);
    kill_victim();
    ck_assert_int_ne(wait_for_program(mpirun), 0);
    const size_t kept = count_results();
    ck_assert_uint_le(kept, JOBS);

    ck_assert_int_eq(unlink("last.txt"), 0);
    const struct run *run = run_on_cpus(2, commands[BATCH].words);
    assert_status(run, 0);
    ck_assert_double_eq(number_at(run, "reused"), (double)kept);
    assert_same_outputs(BATCH);
    assert_same_file("last.txt", set_aside("last.txt"));
}

/* ---- Memory ---- */

/* Row by row, since a child's peak starts at its parent's size. */
static void save_large_set(const char *name, size_t rows)
{
    enum { DIMENSIONS = 128 };
    struct {
        int32_t dimensions;
        float values[DIMENSIONS];
    } row = {.dimensions = DIMENSIONS};
    FILE *file = fopen(name, "wb");
    ck_assert_ptr_nonnull(file);
    uint64_t seed = rows;
    for (size_t written = 0; written < rows; written++) {
        for (size_t i = 0; i < DIMENSIONS; i++)
            row.values[i] = (float)(random_bits(&seed) >> 56);
        fwrite(&row, sizeof row, 1, file);
    }
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(three_ranks_each_hold_under_45_percent)
{
    save_large_set("large.fvecs", 250000);
    save_large_set("few.fvecs", 16);
    const char *const *words =
        WORDS("knn", "large.fvecs", "few.fvecs", "--devices", "cpu", "--json");
    assert_status(run_program(NULL, words), 0);
    struct rusage children;
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &children), 0);
    const double bytes_alone = 1024 * (double)children.ru_maxrss;

    switch_to_mpirun();
    const struct run *run = run_on_cpus(MOST_RANKS, words);
    assert_status(run, 0);
    for (size_t rank = 0; rank < MOST_RANKS; rank++)
        ck_assert_double_lt(number_of_rank(run, rank, "peak_memory_bytes"), 0.45 * bytes_alone);
}

/* ---- The library ---- */

START_TEST(the_example_finds_rows_on_two_ranks)
{
    char path[PATH_MAX];
    switch_to_mpirun();
    const struct run *run = RUN("-n", "3", built("examples/cluster", path));
    assert_status(run, 0);
    ck_assert_str_eq(run->output, "the nearest rows are 999 and 1000\n");
}

START_TEST(clusters_open_on_the_callers_communicators)
{
    char path[PATH_MAX];
    switch_to_mpirun();
    assert_status(RUN("-n", "3", built("tests/cluster/communicators", path)), 0);
}

static TCase *add_mpi_case(Suite *suite, const char *name, const char *tags)
{
    TCase *added = add_case(suite, name);
    tcase_set_tags(added, tags);
    tcase_add_checked_fixture(added, enter_scratch_folder, NULL);
    return added;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("under mpirun");
    if (!getenv("POINTCELL_MPIRUN")) {
        puts("skipped: the tests under mpirun, since there is no MPI");
        return suite;
    }
    TCase *on_cpus = add_mpi_case(suite, "on the CPU", "mpi");
    tcase_add_loop_test(on_cpus, ranks_on_cpus_give_the_same_bits, 0, COMMANDS);
    tcase_add_loop_test(on_cpus, one_ranks_failure_ends_all_with_one_message, 0, COUNT_OF(mishaps));
    tcase_add_test(on_cpus, a_run_that_does_not_converge_reports_once);
    tcase_add_loop_test(on_cpus, a_batch_survives_the_death_of_a_rank, 0, 2);
    tcase_add_test(on_cpus, the_example_finds_rows_on_two_ranks);
    tcase_add_test(on_cpus, clusters_open_on_the_callers_communicators);
    tcase_add_loop_test(add_mpi_case(suite, "on OpenCL", "mpi opencl"),
                        a_rank_on_opencl_gives_the_same_bits, 0, MOST_RANKS * COMMANDS);
    tcase_add_test(add_mpi_case(suite, "memory", "mpi resources"),
                   three_ranks_each_hold_under_45_percent);
    return suite;
}
