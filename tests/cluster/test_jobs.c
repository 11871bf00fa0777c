/* Batches on a cluster, against one process. */
#include "tests/cluster/files.h"
#include "tests/cluster/threads.h"

#include <pointcell/batch.h>

#include <unistd.h>

static const char *jobs;
static const char *folder;
static const char *expected_folder;

static void run_batch_alone(void)
{
    save_inputs();
    jobs = scratch_path("jobs.txt");
    folder = scratch_path("together");
    expected_folder = scratch_path("alone");
    assert_ok(pcell_batch_run(test_lease(1, PCELL_ISA_BEST), jobs, expected_folder, NULL, NULL));
}

static pcell_batch_report run_batch(pcell_cluster *cluster)
{
    pcell_batch_report report;
    pcell_batch_report_init(&report);
    assert_ok(pcell_cluster_batch_run(cluster, jobs, folder, NULL, &report));
    ck_assert_uint_eq(report.jobs, JOBS);
    return report;
}

static void run_batch_twice(pcell_cluster *cluster, const void *context)
{
    (void)context;
    const pcell_batch_report first = run_batch(cluster);
    ck_assert_uint_eq(first.reused + first.failed, 0);
    ck_assert_uint_gt(first.cpu_segments, 0);
    const pcell_batch_report second = run_batch(cluster);
    ck_assert_uint_eq(second.reused, JOBS);
    ck_assert_uint_eq(second.cpu_segments, 0);
}

START_TEST(any_number_of_ranks_gives_the_same_results)
{
    static const size_t sizes[] = {1, 2, 5, JOBS + 2};
    run_on_ranks(sizes[_i], run_batch_twice, NULL);
    assert_same_batch(folder, expected_folder);
}

static void run_without_target(pcell_cluster *cluster, const void *context)
{
    (void)context;
    const pcell_batch_report report = run_batch(cluster);
    ck_assert_uint_eq(report.failed, ROUNDS_OF_JOBS);
    ck_assert_uint_eq(report.first_failed_job, 3);
    assert_contains(report.first_error, "target.ply");
    assert_ok(pcell_cluster_agree(cluster, PCELL_OK, NULL));
}

START_TEST(bad_jobs_are_reported_to_all_and_do_not_spend_the_cluster)
{
    ck_assert_int_eq(unlink(scratch_path("target.ply")), 0);
    run_on_ranks(3, run_without_target, NULL);
}

static void run_another_list(pcell_cluster *cluster, const void *other_jobs)
{
    const char *own = is_last_rank(cluster) ? other_jobs : jobs;
    assert_discord(pcell_cluster_batch_run(cluster, own, folder, NULL, NULL));
}

static void run_missing_list(pcell_cluster *cluster, const void *missing)
{
    const char *own = is_last_rank(cluster) ? missing : jobs;
    assert_error(pcell_cluster_batch_run(cluster, own, folder, NULL, NULL), PCELL_ERROR_FILE,
                 "rank 2: ");
}

START_TEST(all_ranks_must_see_the_same_list)
{
    run_on_ranks(3, run_another_list, save_text("other.txt", "knn base.npy queries.npy\n"));
    run_on_ranks(3, run_missing_list, scratch_path("missing.txt"));
}

static bool cancel(void *context, const char *activity, double share)
{
    (void)context, (void)activity, (void)share;
    return false;
}

static void cancel_on_one_rank(pcell_cluster *cluster, const void *rank)
{
    if (pcell_cluster_rank(cluster) == *(const size_t *)rank)
        pcell_progress_watch(cancel, NULL);
    ck_assert_int_eq(pcell_cluster_batch_run(cluster, jobs, folder, NULL, NULL), PCELL_CANCELLED);
    pcell_progress_watch(NULL, NULL);
}

static void finish_batch(pcell_cluster *cluster, const void *context)
{
    (void)context;
    ck_assert_uint_eq(run_batch(cluster).failed, 0);
}

START_TEST(any_rank_can_cancel_and_the_next_run_finishes)
{
    run_on_ranks(3, cancel_on_one_rank, &(size_t){(size_t)_i});
    run_on_ranks(2, finish_batch, NULL);
    assert_same_batch(folder, expected_folder);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("batches on a cluster");
    TCase *all = add_case(suite, "all");
    tcase_add_checked_fixture(all, run_batch_alone, NULL);
    tcase_add_loop_test(all, any_number_of_ranks_gives_the_same_results, 0, 4);
    tcase_add_test(all, bad_jobs_are_reported_to_all_and_do_not_spend_the_cluster);
    tcase_add_test(all, all_ranks_must_see_the_same_list);
    tcase_add_loop_test(all, any_rank_can_cancel_and_the_next_run_finishes, 0, 3);
    return suite;
}
