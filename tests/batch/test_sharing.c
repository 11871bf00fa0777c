/* What a batch's jobs share: files, what is prepared from them, and a budget of memory. */
#include "tests/batch/records.h"
#include "tests/cli/room.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A second reader of a pipe would wait for ever. */
START_TEST(a_shared_file_is_read_once)
{
    size_t length = 0;
    char *bytes = load_file(save_descriptors("a.npy", 300, 1), &length);
    feed_pipe(scratch_path("piped.npy"), bytes, length);
    free(bytes);
    save_descriptors("b.npy", 200, 2);
    save_text("floats.csv", "0.5,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1\n");
    const pcell_batch_report report = run_batch("match piped.npy b.npy --norm l2\n"
                                                "match b.npy piped.npy --norm hamming\n"
                                                "knn piped.npy floats.csv\n"
                                                "knn b.npy piped.npy --radius 300\n"
                                                "match piped.npy piped.npy --norm l1\n");
    ck_assert_msg(report.jobs == 5 && report.failed == 0, "%s", report.first_error);
}
END_TEST

static const char *const repeated_jobs[] = {
    "register source.ply target.ply --max-iterations 0\n",
    "knn target.ply source.ply\n",
    "match a.npy b.npy --norm l2\n",
};

START_TEST(a_shared_file_is_prepared_once)
{
    save_plain_room();
    save_descriptors("a.npy", 300, 1);
    save_descriptors("b.npy", 3000, 2);
    struct sample list = {0};
    uint64_t segments[3];
    for (size_t jobs = 0; jobs < 3; jobs++) {
        put_text(&list, "%s", repeated_jobs[_i]);
        remove(scratch_path(RESULTS));
        segments[jobs] = run_batch(list.bytes).cpu_segments;
    }
    ck_assert_uint_lt(segments[2] - segments[1], segments[0]);
}
END_TEST

static const char *const ways[][2] = {
    {"--method=gicp"},
    {"--method=plane"},
    {"--method=point", "--scale"},
    {"--voxel=0.5"},
    {"--voxel=0.5", "--max-distance=1"},
    {"--max-distance=0.2"},
    {"--neighbors=20"},
    {"--free=x,y,z,yaw"},
    {"--kernel=huber", "--trim=0.2"},
    {"--init=global"},
};

START_TEST(a_shared_target_suits_each_jobs_options)
{
    const struct pair room = save_plain_room();
    struct sample list = {0};
    for (int i = 0; i < COUNT_OF(ways); i++)
        put_text(&list, "register source.ply target.ply %s %s\n", ways[i][0],
                 ways[i][1] ? ways[i][1] : "");
    ck_assert_uint_eq(run_batch(list.bytes).failed, 0);
    const json_t *records = load_records(RESULTS);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const struct run *run =
            RUN("register", room.source, room.target, "--json", ways[i][0], ways[i][1]);
        assert_same_result(json_array_get(records, i), run->json);
    }
}
END_TEST

static long peak_kibibytes_with(const char *memory, const char *folder)
{
    const char *const words[] = {
        "batch", scratch_path("jobs.txt"), "-o",          scratch_path(folder),
        memory,  "--devices=cpu",          "--workers=2", NULL};
    const pid_t child = start_program(words, "/dev/null", scratch_path("errors"));
    int status = 0;
    struct rusage usage;
    ck_assert_int_eq(wait4(child, &status, 0, &usage), child);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) <= 1);
    return usage.ru_maxrss;
}

/* Each link to the one file counts as a file, and is needed again in the list's second half. */
START_TEST(memory_stays_near_its_budget)
{
    enum { FILES = 40, FILE_KIBIBYTES = 2048 };
    const char *large = save_descriptors("large.npy", FILE_KIBIBYTES * 1024 / 32, 1);
    save_descriptors("few.npy", 10, 2);
    struct sample list = {0};
    for (int job = 0; job < 2 * FILES; job++) {
        char name[32];
        snprintf(name, sizeof name, "%d.npy", job % FILES);
        ck_assert(job >= FILES || symlink(large, scratch_path(name)) == 0);
        put_text(&list, "match few.npy %s --norm l2 -k %d\n", name, 1 + job / FILES);
    }
    save_sample("jobs.txt", &list);

    const long all_files = (long)FILES * FILE_KIBIBYTES;
    ck_assert_int_lt(peak_kibibytes_with("--memory=16", "out"), all_files * 2 / 3);
    ck_assert_int_gt(peak_kibibytes_with("--memory=1000", "roomy"), all_files);
    const json_t *tight = load_records(RESULTS);
    const json_t *roomy = load_records("roomy/" PCELL_BATCH_RESULTS);
    for (size_t job = 0; job < json_array_size(roomy); job++)
        assert_same_result(json_array_get(tight, job), json_array_get(roomy, job));
}
END_TEST

START_TEST(a_sweep_of_settings_does_not_keep_every_target)
{
    save_room((struct room){.points = 30000, .type = PCELL_FLOAT32});
    struct sample list = {0};
    for (int job = 1; job <= 40; job++)
        put_text(&list, "register source.ply target.ply --voxel 0.00%02d --max-iterations 9\n",
                 job);
    save_sample("jobs.txt", &list);
    ck_assert_int_lt(peak_kibibytes_with("--memory=8", "out"),
                     peak_kibibytes_with("--memory=1000", "roomy") * 2 / 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sharing");
    TCase *tests = add_case(suite, "sharing");
    tcase_add_test(tests, a_shared_file_is_read_once);
    tcase_add_loop_test(tests, a_shared_file_is_prepared_once, 0, COUNT_OF(repeated_jobs));
    tcase_add_test(tests, a_shared_target_suits_each_jobs_options);
    TCase *resources = add_case(suite, "resources");
    tcase_set_tags(resources, "resources");
    tcase_add_test(resources, memory_stays_near_its_budget);
    tcase_add_test(resources, a_sweep_of_settings_does_not_keep_every_target);
    return suite;
}
