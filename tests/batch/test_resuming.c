/* Running a batch again: after a kill, after changes, and in a folder that is not its own. */
#include "tests/batch/records.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define AB "match a.npy b.npy --norm l2\n"
#define AC "match a.npy c.npy --norm l2 -o ac.csv\n"
#define BC "knn b.npy c.npy\n"

enum { LONG_LIST = 60 };

static void save_three_sets(void)
{
    save_descriptors("a.npy", 200, 1);
    save_descriptors("b.npy", 300, 2);
    save_descriptors("c.npy", 400, 3);
}

static void set_time(const char *path, time_t seconds)
{
    const struct timespec times[2] = {{seconds, 0}, {seconds, 0}};
    ck_assert_int_eq(utimensat(AT_FDCWD, path, times, 0), 0);
}

static size_t count_lines(const char *path)
{
    if (access(path, F_OK) != 0)
        return 0;
    char *text = load_file(path, NULL);
    size_t lines = 0;
    for (const char *letter = text; *letter; letter++)
        lines += *letter == '\n';
    free(text);
    return lines;
}

/* Starts the program, and returns once it has this many results. */
static pid_t start_batch(size_t results)
{
    const char *const words[] = {
        "batch", scratch_path("jobs.txt"), "-o", scratch_path("out"), "--devices=cpu", NULL};
    const pid_t child = start_program(words, "/dev/null", scratch_path("errors"));
    const char *path = scratch_path(RESULTS);
    while (count_lines(path) < results) {
        ck_assert_int_eq(waitpid(child, NULL, WNOHANG), 0);
        usleep(2000);
    }
    return child;
}

static void kill_batch(pid_t child)
{
    ck_assert_int_eq(kill(child, SIGKILL), 0);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
}

/* Its second job reads a pipe that nobody writes, so the batch cannot end. */
static void save_endless_list(void)
{
    save_three_sets();
    ck_assert_int_eq(mkfifo(scratch_path("late.npy"), 0600), 0);
    struct sample list = {0};
    for (int k = 1; k <= LONG_LIST; k++)
        put_text(&list, "match a.npy %s --norm l1 -k %d\n", k == 2 ? "late.npy" : "c.npy", k);
    save_sample("jobs.txt", &list);
}

START_TEST(kills_lose_and_double_no_job)
{
    save_endless_list();
    uint64_t seed = (uint64_t)_i;
    for (size_t stage = 0; stage < 3; stage++)
        kill_batch(start_batch(stage * 15 + 1 + random_below(&seed, 15)));
    const size_t done = count_lines(scratch_path(RESULTS));
    ck_assert_int_eq(unlink(scratch_path("late.npy")), 0);
    save_descriptors("late.npy", 100, 4);
    ck_assert_uint_eq(run_batch(NULL).reused, done);
    const json_t *resumed = load_records(RESULTS);
    ck_assert_int_eq(rename(scratch_path("out"), scratch_path("resumed")), 0);

    ck_assert_uint_eq(run_batch(NULL).reused, 0);
    const json_t *unbroken = load_records(RESULTS);
    ck_assert_uint_eq(json_array_size(resumed), LONG_LIST);
    for (size_t i = 0; i < LONG_LIST; i++) {
        assert_same_result(json_array_get(resumed, i), json_array_get(unbroken, i));
        char name[256];
        snprintf(name, sizeof name, "resumed/%s", text_in(resumed, i, "matches_file"));
        assert_same_bytes(scratch_path(name), answer_in(unbroken, i, "matches_file"));
    }
}
END_TEST

START_TEST(a_folder_has_one_batch_at_a_time)
{
    save_endless_list();
    const pid_t child = start_batch(1);
    const pcell_status status = try_batch(NULL, NULL, NULL);
    kill_batch(child);
    assert_error(status, PCELL_ERROR_FILE, "another batch is at work");
}
END_TEST

START_TEST(a_finished_batch_does_nothing_again)
{
    save_three_sets();
    run_batch(AB AC BC AB);
    const json_t *first = load_records(RESULTS);
    const pcell_batch_report report = run_batch(NULL);
    ck_assert_uint_eq(report.reused, 4);
    ck_assert_uint_eq(report.cpu_segments, 0);
    ck_assert(json_equal(load_records(RESULTS), first));
    ck_assert_int_ne(access(scratch_path("out/superseded.jsonl"), F_OK), 0);
}
END_TEST

START_TEST(a_torn_line_is_done_again)
{
    save_three_sets();
    run_batch(AB AC BC);
    size_t length = 0;
    free(load_file(scratch_path(RESULTS), &length));
    ck_assert_int_eq(truncate(scratch_path(RESULTS), (off_t)length - 20), 0);
    ck_assert_uint_eq(run_batch(NULL).reused, 2);
    ck_assert_uint_eq(json_array_size(load_records(RESULTS)), 3);
}
END_TEST

/* Either its content changes, or its time. */
START_TEST(a_changed_input_renews_only_its_jobs)
{
    save_three_sets();
    set_time(scratch_path("b.npy"), 1000);
    run_batch(AB AC BC);
    const json_t *first = load_records(RESULTS);
    const char *b = save_descriptors("b.npy", 300, _i == 0 ? 9 : 2);
    set_time(b, _i == 0 ? 1000 : 1001);
    ck_assert_uint_eq(run_batch(NULL).reused, 1);

    const json_t *second = load_records(RESULTS);
    ck_assert(json_equal(json_array_get(second, 1), json_array_get(first, 1)));
    const char *expected = scratch_path("expected.npy");
    assert_status(RUN("match", scratch_path("a.npy"), b, "--norm=l2", "-o", expected), 0);
    assert_same_bytes(answer_in(second, 0, "matches_file"), expected);

    const json_t *superseded = load_records("out/superseded.jsonl");
    ck_assert_uint_eq(json_array_size(superseded), 2);
    ck_assert(json_equal(json_array_get(superseded, 1), json_array_get(first, 2)));
}
END_TEST

START_TEST(a_file_that_an_option_names_is_an_input_too)
{
    save_text("cloud.xyz", "0 0 1\n1 0 0\n0 1 0\n1 1 1\n");
    save_text("guess.txt", "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    ck_assert_uint_eq(run_batch("register cloud.xyz cloud.xyz --init guess.txt\n").failed, 0);
    ck_assert_uint_eq(run_batch(NULL).reused, 1);
    save_text("guess.txt", "1 0 0 0.01\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    ck_assert_uint_eq(run_batch(NULL).reused, 0);
}
END_TEST

START_TEST(results_follow_their_jobs_in_an_edited_list)
{
    save_three_sets();
    run_batch(AB AC);
    const json_t *first = load_records(RESULTS);
    ck_assert_uint_eq(
        run_batch(BC "# Moved:\n" AB "match a.npy c.npy --norm l1 -o ac.csv\n").reused, 1);
    const json_t *second = load_records(RESULTS);
    ck_assert_uint_eq(json_array_size(second), 3);
    ck_assert_double_eq(number_in(second, 1, "job"), 3);
    ck_assert_str_eq(text_in(second, 1, "fingerprint"), text_in(first, 0, "fingerprint"));
    ck_assert_str_eq(text_in(second, 2, "norm"), "l1");
}
END_TEST

START_TEST(failed_jobs_and_lost_outputs_are_done_again)
{
    save_three_sets();
    ck_assert_uint_eq(run_batch(AB AC BC "knn a.npy d.npy\n").failed, 1);
    ck_assert_int_eq(unlink(scratch_path("ac.csv")), 0);
    ck_assert_int_eq(unlink(answer_in(load_records(RESULTS), 2, "distances_file")), 0);
    save_descriptors("d.npy", 10, 4);
    const pcell_batch_report report = run_batch(NULL);
    ck_assert(report.reused == 1 && report.failed == 0);
    ck_assert_int_eq(access(scratch_path("ac.csv"), F_OK), 0);
    ck_assert_uint_eq(json_array_size(load_records(RESULTS)), 4);
}
END_TEST

START_TEST(an_output_that_was_changed_is_written_again)
{
    save_three_sets();
    run_batch(AB AC BC);
    const char *matches = answer_in(load_records(RESULTS), 0, "matches_file");
    ck_assert_int_eq(rename(matches, scratch_path("expected.npy")), 0);
    write_file(matches, "", 0);
    char *rows = load_file(scratch_path("ac.csv"), NULL);
    rows[0] = '9';
    save_text("ac.csv", rows);
    free(rows);
    ck_assert_uint_eq(run_batch(NULL).reused, 1);
    assert_same_bytes(matches, scratch_path("expected.npy"));
}
END_TEST

START_TEST(a_run_of_other_jobs_costs_no_results)
{
    save_three_sets();
    run_batch(AB AC BC);
    ck_assert_uint_eq(run_batch("match a.npy c.npy --norm l1 -o ac.csv\n").reused, 0);
    ck_assert_uint_eq(run_batch(AB AC BC).reused, 2);
    ck_assert_str_eq(text_in(load_records(RESULTS), 1, "norm"), "l2");
}
END_TEST

/* What users have stored must go on opening, so these bytes never change. */
START_TEST(a_folder_of_format_1_is_resumed)
{
    static const char record[] =
        "{\"job\":1,\"fingerprint\":\"6019e7e8d57907bc\",\"matches\":2,\"command\":\"match\","
        "\"exit_status\":0,\"matches_file\":\"matches/a/"
        "a-1bb59092a0f66f58.npy\","
        "\"outputs_fingerprint\":\"358696025104f52a\",\"warnings\":[]}\n";
    static const char *const folders[] = {"out", "out/matches", "out/matches/a"};
    for (int i = 0; i < COUNT_OF(folders); i++)
        ck_assert_int_eq(mkdir(scratch_path(folders[i]), 0700), 0);
    save_text("out/batch.json", "{\"format\": \"pointcell-batch\", \"version\": 1}\n");
    save_text(RESULTS, record);
    save_array("out/matches/a/a-1bb59092a0f66f58.npy", PCELL_INT32, 2, 2, VALUES(0, 0, 1, 1));
    set_time(save_text("a.csv", "1,2\n3,4\n"), 1700000000);

    ck_assert_uint_eq(run_batch("match a.csv a.csv --norm l2\n").reused, 1);
    assert_same_bytes(scratch_path(RESULTS), save_text("expected", record));
}
END_TEST

static const struct refusal foreign_folders[] = {
    {NULL, "it is not a batch's"},
    {"{\"format\": \"other\", \"version\": 1}", "does not describe a batch"},
    {"notes", "does not describe a batch"},
    {"{\"format\": \"pointcell-batch\", \"version\": 2}", "from a later release"},
};

START_TEST(a_foreign_folder_is_left_alone)
{
    ck_assert_int_eq(mkdir(scratch_path("out"), 0700), 0);
    save_text(RESULTS, "theirs\n");
    if (foreign_folders[_i].text)
        save_text("out/batch.json", foreign_folders[_i].text);
    assert_error(try_batch(AB, NULL, NULL), PCELL_ERROR_FILE, foreign_folders[_i].words);
    assert_same_bytes(scratch_path(RESULTS), save_text("expected", "theirs\n"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("resuming");
    TCase *tests = add_case(suite, "resuming");
    tcase_add_loop_test(tests, kills_lose_and_double_no_job, 0, 3);
    tcase_add_test(tests, a_folder_has_one_batch_at_a_time);
    tcase_add_test(tests, a_finished_batch_does_nothing_again);
    tcase_add_test(tests, a_torn_line_is_done_again);
    tcase_add_loop_test(tests, a_changed_input_renews_only_its_jobs, 0, 2);
    tcase_add_test(tests, a_file_that_an_option_names_is_an_input_too);
    tcase_add_test(tests, results_follow_their_jobs_in_an_edited_list);
    tcase_add_test(tests, failed_jobs_and_lost_outputs_are_done_again);
    tcase_add_test(tests, an_output_that_was_changed_is_written_again);
    tcase_add_test(tests, a_run_of_other_jobs_costs_no_results);
    tcase_add_test(tests, a_folder_of_format_1_is_resumed);
    tcase_add_loop_test(tests, a_foreign_folder_is_left_alone, 0, COUNT_OF(foreign_folders));
    return suite;
}
