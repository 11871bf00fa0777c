/* A list of jobs: how its lines are read, what they give, and what becomes of the bad ones. */
#include "tests/batch/records.h"
#include "tests/cli/room.h"
#include "tests/common/clouds.h"

#include <pointcell/progress.h>

#include <stdlib.h>
#include <unistd.h>

#define GOOD_JOB "match a.npy b.npy --norm l2\n"

static void save_two_sets(void)
{
    save_descriptors("a.npy", 300, 1);
    save_descriptors("b.npy", 400, 2);
}

static const struct run *run_list(const char *jobs, const char *option, const char *value)
{
    return RUN("batch", save_text("jobs.txt", jobs), "-o", scratch_path("out"), option, value);
}

START_TEST(jobs_give_what_their_commands_give)
{
    const char *device = device_to_test(_i);
    if (!device)
        return;
    save_two_sets();
    const struct pair room = save_plain_room();
    const struct run *run = run_list("# The paths are relative to this list.\n"
                                     "register source.ply target.ply --method plane -o moved.ply\n"
                                     "\n"
                                     "match a.npy b.npy --norm l2 --ratio 0.8 --cross-check\n"
                                     "knn a.npy b.npy -k 3\n",
                                     "--devices", device);
    assert_status(run, 0);
    assert_contains(run->output, "Jobs:      3, of which 0 were done before\n");
    const json_t *records = load_records(RESULTS);
    ck_assert_uint_eq(json_array_size(records), 3);
    for (size_t i = 0; i < 3; i++) {
        const json_t *segments = json_object_get(json_array_get(records, i), "segments");
        ck_assert_int_gt(json_integer_value(json_object_get(segments, device)), 0);
        ck_assert_double_eq(number_in(records, i, "job"), VALUES(2, 4, 5)[i]);
    }

    const char *cloud = scratch_path("alone.ply");
    run = RUN("register", room.source, room.target, "--method=plane", "-o", cloud, "--json");
    assert_same_result(json_array_get(records, 0), run->json);
    assert_same_bytes(scratch_path("moved.ply"), cloud);

    const char *a = scratch_path("a.npy");
    const char *b = scratch_path("b.npy");
    const char *array = scratch_path("alone.npy");
    run = RUN("match", a, b, "--norm=l2", "--ratio=0.8", "--cross-check", "-o", array, "--json");
    ck_assert_double_gt(number_at(run, "matches"), 10);
    assert_same_result(json_array_get(records, 1), run->json);
    assert_same_bytes(answer_in(records, 1, "matches_file"), array);

    const char *distances = scratch_path("distances.npy");
    run = RUN("knn", a, b, "-k=3", "--indices", array, "--distances", distances, "--json");
    assert_same_result(json_array_get(records, 2), run->json);
    assert_same_bytes(answer_in(records, 2, "indices_file"), array);
    assert_same_bytes(answer_in(records, 2, "distances_file"), distances);
}
END_TEST

static const char *const spellings[] = {
    "match 'a 1.npy' b.npy --norm l2 --ratio 0.5",
    "match \"a 1.npy\" b.npy --norm=l2 --ratio=0.5\r\n\r\n",
    "\xEF\xBB\xBF  pointcell\tmatch a\\ 1.npy  b.npy --norm l2 --ratio .5 # it's a note\r",
    "match --json --quiet --ratio 5e-1 --norm l2 --workers 1 -- a' '1.npy ./b.npy \n",
};

START_TEST(a_line_is_read_as_a_shell_would)
{
    const char *a = save_descriptors("a 1.npy", 300, 1);
    const char *b = save_descriptors("b.npy", 400, 2);
    const char *expected = scratch_path("expected.npy");
    assert_status(RUN("match", a, b, "--norm=l2", "--ratio=0.5", "-o", expected), 0);
    if (_i == 0)
        select_decimal_comma();
    const pcell_batch_report report = run_batch(spellings[_i]);
    ck_assert_msg(report.jobs == 1 && report.failed == 0, "%s", report.first_error);
    assert_same_bytes(answer_in(load_records(RESULTS), 0, "matches_file"), expected);
}
END_TEST

static const struct refusal bad_jobs[] = {
    {"convert a.npy c.ply", "starts with register, match or knn, not 'convert'"},
    {"pointcell", "starts with register, match or knn"},
    {"match 'a.npy b.npy", "a quote (') is not closed"},
    {"match a.npy b.npy", "--norm"},
    {"match a.npy b.npy --norm l2 --ratoi 1", "--ratoi"},
    {"match a.npy --norm l2", "SET2"},
    {"knn --help", "are not jobs"},
    {"knn a.npy missing.npy", "missing.npy"},
    {"knn a.npy jobs.txt", "jobs.txt"},
    {"register a.npy b.npy --init missing.txt", "missing.txt"},
    {"knn a.npy b.npy --indices no/such/folder.npy", "no/such"},
    {"knn b.npy b.npy --indices ./a.npy", "job 1 reads it"},
    {"knn a.npy b.npy --indices first.npy", "job 1 writes it"},
    {"knn a.npy b.npy --trace jobs.txt", "it is the list of jobs"},
    {"knn a.npy b.npy --trace out/results.jsonl", "it is the batch's own"},
    {"knn a.npy b.npy --trace out/batch.json", "it is the batch's own"},
};

START_TEST(a_bad_job_is_recorded_and_the_rest_go_on)
{
    save_two_sets();
    struct sample list = {0};
    put_text(&list, "match a.npy b.npy --norm l2 -o first.npy\n");
    for (int i = 0; i < COUNT_OF(bad_jobs); i++)
        put_text(&list, "%s\n", bad_jobs[i].text);
    put_text(&list, GOOD_JOB);

    const pcell_batch_report report = run_batch(list.bytes);
    const json_t *records = load_records(RESULTS);
    ck_assert_uint_eq(json_array_size(records), COUNT_OF(bad_jobs) + 2);
    for (size_t i = 0; i < COUNT_OF(bad_jobs); i++) {
        assert_contains(text_in(records, i + 1, "error"), bad_jobs[i].words);
        ck_assert_str_eq(text_in(records, i + 1, "status"), "error");
        ck_assert_double_eq(number_in(records, i + 1, "exit_status"), 2);
    }
    ck_assert_uint_eq(report.failed, COUNT_OF(bad_jobs));
    ck_assert_uint_eq(report.first_failed_job, 2);
    assert_contains(report.first_error, bad_jobs[0].words);
    assert_same_bytes(answer_in(records, report.jobs - 1, "matches_file"),
                      scratch_path("first.npy"));
}
END_TEST

static const struct {
    const char *jobs;
    int status;
    const char *errors;
} endings[] = {
    {"register source.ply target.ply --max-iterations 1\n" GOOD_JOB, 1, ""},
    {GOOD_JOB "knn a.npy c.npy\n", 2, "1 of 2 jobs failed; the first is job 2: "},
    {"match a.npy b.npy --norm l2 -o /dev/full\n" GOOD_JOB, 3, "No space left"},
};

START_TEST(the_exit_status_is_the_worst_jobs)
{
    save_two_sets();
    save_plain_room();
    const struct run *run = run_list(endings[_i].jobs, "--json", NULL);
    assert_status(run, endings[_i].status);
    assert_contains(run->errors, endings[_i].errors);
    ck_assert_double_eq(number_at(run, "jobs"), 2);
    ck_assert_double_eq(number_at(run, _i == 0 ? "not_converged" : "failed"), 1);
    ck_assert_double_gt(number_at(run, "segments.cpu"), 0);
}
END_TEST

START_TEST(warnings_go_into_the_record)
{
    save_text("a.csv", "1,2\nnan,3\n");
    const struct run *run = run_list("knn a.csv a.csv --devices cuda\n", "--devices", "cpu");
    assert_status(run, 0);
    assert_contains(run->output, "1 gave warnings");
    ck_assert_uint_eq(run_batch(NULL).warned, 1);
    ck_assert_str_eq(run->errors, "");
    const json_t *warnings = json_object_get(json_array_get(load_records(RESULTS), 0), "warnings");
    ck_assert_uint_gt(json_array_size(warnings), 0);
    assert_contains(json_string_value(json_array_get(warnings, 0)), "a.csv");
}
END_TEST

START_TEST(a_batch_that_cannot_start_says_why)
{
    assert_error(try_batch(NULL, NULL, NULL), PCELL_ERROR_FILE, "jobs.txt");
    assert_error(try_batch("# none\n\n", NULL, NULL), PCELL_ERROR_FILE, "it lists no jobs");
    const char *out = scratch_path("out");
    assert_error(pcell_batch_run(NULL, save_descriptors("a.npy", 9, 1), out, NULL, NULL),
                 PCELL_ERROR_FILE, "not a list of jobs");
    assert_error(pcell_batch_run(NULL, NULL, out, NULL, NULL), PCELL_ERROR_ARGUMENT, "paths");
    ck_assert_int_ne(access(out, F_OK), 0);

    const char *list = save_text("jobs.txt", GOOD_JOB);
    assert_error(pcell_batch_run(NULL, list, list, NULL, NULL), PCELL_ERROR_FILE, "cannot");
    pcell_lease_options alone;
    pcell_lease_options_init(&alone);
    alone.is_exclusive = true;
    assert_error(pcell_batch_run(test_lease_with(&alone), list, out, NULL, NULL),
                 PCELL_ERROR_ARGUMENT, "exclusive");
    assert_contains(RUN("batch", list)->errors, "-o FOLDER");
    assert_contains(RUN("batch", list, "-o", out, "--norm=l2")->errors, "in its lines");
}
END_TEST

static bool stop_once_begun(void *context, const char *activity, double share)
{
    (void)context;
    return strcmp(activity, "running jobs") != 0 || share <= 0;
}

START_TEST(a_cancelled_batch_keeps_what_it_has_done)
{
    save_two_sets();
    struct sample list = {0};
    for (int k = 1; k <= 40; k++)
        put_text(&list, "knn a.npy b.npy -k %d\n", k);
    pcell_progress_watch(stop_once_begun, NULL);
    assert_error(try_batch(list.bytes, NULL, NULL), PCELL_CANCELLED, "running jobs");
    pcell_progress_watch(NULL, NULL);

    const size_t done = json_array_size(load_records(RESULTS));
    ck_assert(done > 0 && done < 40);
    const pcell_batch_report report = run_batch(NULL);
    ck_assert_uint_eq(report.reused, done);
    ck_assert_uint_eq(report.failed, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("jobs");
    add_test_on_each_device(suite, jobs_give_what_their_commands_give);
    TCase *tests = add_case(suite, "jobs");
    tcase_add_loop_test(tests, a_line_is_read_as_a_shell_would, 0, COUNT_OF(spellings));
    tcase_add_test(tests, a_bad_job_is_recorded_and_the_rest_go_on);
    tcase_add_loop_test(tests, the_exit_status_is_the_worst_jobs, 0, COUNT_OF(endings));
    tcase_add_test(tests, warnings_go_into_the_record);
    tcase_add_test(tests, a_batch_that_cannot_start_says_why);
    tcase_add_test(tests, a_cancelled_batch_keeps_what_it_has_done);
    return suite;
}
