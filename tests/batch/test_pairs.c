/* All pairs of a folder of descriptor files, and COLMAP's list of their matches. */
#include "tests/batch/records.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *make_set_folder(void)
{
    ck_assert_int_eq(mkdir(scratch_path("sets"), 0700), 0);
    return scratch_path("sets");
}

START_TEST(each_pair_is_matched_once)
{
    const char *folder = make_set_folder();
    static const char *const names[] = {"sets/-a.npy", "sets/B.BVECS", "sets/c 'd\" #.npy",
                                        "sets/e\xE9\n.npy"};
    const char *paths[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        paths[i] = save_descriptors(names[i], 200 + 10 * i, i);
    save_text("sets/notes.txt", "not a set\n");
    save_text("sets/._a.npy", "nor is this\n");
    const char *out = scratch_path("out");
    assert_status(RUN("batch", folder, "-o", out, "--norm=l2", "--ratio=0.8", "--cross-check"), 0);

    const json_t *records = load_records(RESULTS);
    ck_assert_uint_eq(json_array_size(records), 6);
    const char *alone = scratch_path("alone.npy");
    for (size_t first = 0, job = 0; first < COUNT_OF(names); first++) {
        for (size_t second = first + 1; second < COUNT_OF(names); second++, job++) {
            const struct run *run = RUN("match", paths[first], paths[second], "--norm=l2",
                                        "--ratio=0.8", "--cross-check", "-o", alone, "--json");
            ck_assert_double_eq(number_in(records, job, "job"), (double)job + 1);
            assert_same_result(json_array_get(records, job), run->json);
            assert_same_bytes(answer_in(records, job, "matches_file"), alone);
        }
    }
}
END_TEST

START_TEST(a_new_file_adds_only_its_own_pairs)
{
    const char *folder = make_set_folder();
    save_descriptors("sets/a.npy", 50, 1);
    save_descriptors("sets/c.npy", 50, 2);
    save_descriptors("sets/d.npy", 50, 3);
    assert_status(RUN("batch", folder, "-o", scratch_path("out"), "--norm=hamming"), 0);
    save_descriptors("sets/b.npy", 50, 4);
    const struct run *run =
        RUN("batch", folder, "-o", scratch_path("out"), "--norm=hamming", "--json");
    ck_assert_double_eq(number_at(run, "jobs"), 6);
    ck_assert_double_eq(number_at(run, "reused"), 3);
    run = RUN("batch", folder, "-o", scratch_path("out"), "--norm=l1", "--json");
    ck_assert_double_eq(number_at(run, "reused"), 0);
}
END_TEST

START_TEST(pairs_need_a_norm_and_two_files)
{
    const char *folder = make_set_folder();
    const char *out = scratch_path("out");
    save_descriptors("sets/a.npy", 50, 1);
    assert_contains(RUN("batch", folder, "-o", out)->errors, "needs a norm");
    assert_contains(RUN("batch", folder, "-o", out, "--norm=l2")->errors, "and it has 1");
    assert_contains(RUN("batch", folder, "-o", out, "--ratio=0.5")->errors, "--norm");
    ck_assert_int_ne(access(out, F_OK), 0);
}
END_TEST

static void save_photos(void)
{
    save_text("sets/1.jpg.csv", "0,0\n10,0\n");
    save_text("sets/2.jpg.csv", "10,1\n50,50\n0,1\n");
    save_text("sets/3.jpg.csv", "90,90\n");
}

START_TEST(colmap_gets_every_pair_after_a_resumed_run_too)
{
    const char *folder = make_set_folder();
    save_photos();
    pcell_match_options pairs;
    pcell_match_options_init(&pairs);
    pairs.max_distance = 2;
    pcell_batch_options options;
    pcell_batch_options_init(&options);
    options.pairs = &pairs;
    options.colmap_path = scratch_path("out/matches.txt");
    const char *expected =
        save_text("expected", "1.jpg 2.jpg\n0 2\n1 0\n\n1.jpg 3.jpg\n\n2.jpg 3.jpg\n\n");
    for (int run = 0; run < 2; run++) {
        assert_ok(pcell_batch_run(NULL, folder, scratch_path("out"), &options, NULL));
        assert_same_bytes(options.colmap_path, expected);
        ck_assert_int_eq(unlink(options.colmap_path), 0);
    }
}
END_TEST

START_TEST(colmap_gets_only_the_matches_of_a_list)
{
    make_set_folder();
    save_photos();
    pcell_batch_options options;
    pcell_batch_options_init(&options);
    options.colmap_path = scratch_path("matches.txt");
    assert_ok(try_batch("knn sets/1.jpg.csv sets/2.jpg.csv\n"
                        "match sets/1.jpg.csv sets/4.jpg.csv --norm l2\n"
                        "match sets/1.jpg.csv sets/2.jpg.csv --norm l2 -o 12.csv\n"
                        "match sets/1.jpg.csv sets/3.jpg.csv --norm l2 -o 13.csv --max-distance 1\n"
                        "match sets/3.jpg.csv sets/2.jpg.csv --norm l2 -o 32.ivecs\n",
                        &options, NULL));
    const char *expected = "1.jpg 2.jpg\n0 2\n1 0\n\n1.jpg 3.jpg\n\n3.jpg 2.jpg\n0 1\n\n";
    assert_same_bytes(options.colmap_path, save_text("expected", expected));

    assert_error(try_batch("match 'a b.npy' c.npy --norm l2\n", &options, NULL),
                 PCELL_ERROR_ARGUMENT, "a name with a blank");
    assert_error(try_batch("match a/1.npy b/1.npy --norm l2\n", &options, NULL),
                 PCELL_ERROR_ARGUMENT, "would both be 1 in");
    options.colmap_path = scratch_path("jobs.txt");
    assert_error(try_batch(NULL, &options, NULL), PCELL_ERROR_ARGUMENT, "the list of jobs");
    options.colmap_path = scratch_path(RESULTS);
    assert_error(try_batch(NULL, &options, NULL), PCELL_ERROR_ARGUMENT, "the batch's own");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pairs");
    TCase *tests = add_case(suite, "pairs");
    tcase_add_test(tests, each_pair_is_matched_once);
    tcase_add_test(tests, a_new_file_adds_only_its_own_pairs);
    tcase_add_test(tests, pairs_need_a_norm_and_two_files);
    tcase_add_test(tests, colmap_gets_every_pair_after_a_resumed_run_too);
    tcase_add_test(tests, colmap_gets_only_the_matches_of_a_list);
    return suite;
}
