/* The options that shape a registration, each seen by its effect. */
#include "tests/cli/program.h"
#include "tests/cli/room.h"

#include <math.h>

START_TEST(the_covariance_is_the_inverse_of_the_information)
{
    const struct pair pair = save_plain_room();
    const struct run *run = RUN("register", pair.source, pair.target, "--json");
    for (int row = 0; row < 6; row++) {
        for (int column = 0; column < 6; column++) {
            double product = 0;
            for (int i = 0; i < 6; i++)
                product +=
                    entry_at(run, "information", row, i) * entry_at(run, "covariance", i, column);
            ck_assert_double_eq_tol(product, row == column, 1e-6);
        }
    }
    char deviations[2][32];
    snprintf(deviations[0], sizeof deviations[0], "z %.2g;",
             sqrt(entry_at(run, "covariance", 2, 2)));
    snprintf(deviations[1], sizeof deviations[1], "yaw %.2g\n",
             sqrt(entry_at(run, "covariance", 5, 5)) * 180 / M_PI);
    run = RUN("register", pair.source, pair.target);
    assert_contains(run->output, deviations[0]);
    assert_contains(run->output, deviations[1]);
    ck_assert_ptr_null(strstr(run->output, "Scale"));
}
END_TEST

START_TEST(locked_components_stay_as_they_were)
{
    const struct pair pair = save_plain_room();
    const struct run *run = RUN("register", pair.source, pair.target, "--free=z,yaw", "--json");
    assert_status(run, 0);
    ck_assert_double_eq_tol(entry_at(run, "transform", 0, 3), 0, 1e-12);
    ck_assert_double_eq_tol(entry_at(run, "transform", 2, 0), 0, 1e-12);
    ck_assert_double_eq_tol(entry_at(run, "transform", 2, 3), -0.03, 1e-3);
    ck_assert_double_eq_tol(number_at(run, "rotation_degrees"), 0.5, 1e-2);
    run = RUN("register", pair.source, pair.target, "--free=z,yaw");
    assert_contains(run->output, "x locked, y locked, z ");
}
END_TEST

START_TEST(each_way_to_weigh_pairs_gives_a_result_of_its_own)
{
    static const char *const settings[][2] = {
        {"--kernel=none", "--trim=0"},           {"--kernel=none", "--trim=0.2"},
        {"--kernel=huber", "--trim=0"},          {"--kernel=cauchy", "--trim=0"},
        {"--kernel=tukey", "--trim=0"},          {"--kernel=geman-mcclure", "--trim=0"},
        {"--kernel=cauchy", "--kernel-scale=1"},
    };
    const struct pair pair = save_plain_room();
    double heights[COUNT_OF(settings)];
    for (int i = 0; i < COUNT_OF(settings); i++) {
        const struct run *run = RUN("register", pair.source, pair.target, settings[i][0],
                                    settings[i][1], "--voxel=0.5", "--json");
        assert_status(run, 0);
        heights[i] = entry_at(run, "transform", 2, 3);
        ck_assert_double_eq_tol(heights[i], -0.03, 0.01);
        for (int other = 0; other < i; other++)
            ck_assert_double_ne(heights[i], heights[other]);
    }
}
END_TEST

/* Hills of many shapes, with all normals up. A negative `scale` also turns them half round. */
static const char *save_hills(const char *name, double scale)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    uint64_t seed = scale == 1;
    for (int i = 0; i < 8000; i++) {
        const double x = random_between(&seed, 0, 10);
        const double y = random_between(&seed, 0, 10);
        const double z = sin(x * x / 8) * cos(y + x * y / 9);
        fprintf(file, "%f %f %f 0 0 1\n", scale * x, scale * y, fabs(scale) * z);
    }
    fclose(file);
    return path;
}

START_TEST(a_scale_is_reported_and_leaves_normals_of_unit_length)
{
    const char *source = save_hills("source.xyz", 1 / 1.0255);
    const char *target = save_hills("target.xyz", 1);
    const char *moved = scratch_path("moved.ply");
    const struct run *run = RUN("register", source, target, "--scale", "-o", moved, "--json");
    assert_status(run, 0);
    ck_assert_double_eq_tol(number_at(run, "scale"), 1.0255, 1e-3);
    pcell_cloud *cloud = read_cloud(moved);
    ck_assert_double_eq_tol(field_value(cloud, 0, "nz"), 1, 1e-5);
    pcell_cloud_free(cloud);
    assert_contains(RUN("register", source, target, "--scale")->output, "Scale:     1.02");
}
END_TEST

START_TEST(the_corner_of_a_room_has_no_scale)
{
    const struct pair pair = save_plain_room();
    const struct run *run = RUN("register", pair.source, pair.target, "--scale");
    assert_status(run, 1);
    assert_contains(run->output, "Weak:      scale\n");
}
END_TEST

START_TEST(correspondences_name_the_rows_that_belong_together)
{
    const struct pair pair = save_plain_room();
    const char *path = scratch_path(_i ? "pairs.npy" : "pairs.csv");
    assert_status(RUN("register", pair.source, pair.target, "--correspondences", path), 0);
    pcell_array *pairs = read_array(path);
    ck_assert_uint_eq(pcell_array_vectors(pairs).count, 6000);
    ck_assert_uint_eq(pcell_array_vectors(pairs).dimensions, 4);
    size_t twins = 0;
    for (size_t row = 0; row < 6000; row++)
        twins += array_value(pairs, row, 0) == (double)row && array_value(pairs, row, 2) < 0.01 &&
                 array_value(pairs, row, 1) == (double)row;
    ck_assert_uint_gt(twins, 5990);
    pcell_array_free(pairs);
}
END_TEST

START_TEST(rows_without_a_partner_are_left_out)
{
    const char *source = save_text("source.xyz", "9 9 9\n1.375 1 0.5\nnan 0 0\n9 9 8\n8 9 9\n");
    const char *target = save_text("target.xyz", "3 1 0\n1 3 0\n1 1 0\n3 3 0\n");
    const char *path = scratch_path("pairs.csv");
    RUN("register", source, target, "--max-iterations=0", "--voxel=0", "--max-distance=1",
        "--correspondences", path);
    assert_array(path, PCELL_FLOAT64, 1, 4, VALUES(1, 2, 0.625, 0.5));
}
END_TEST

static const char *const idle_options[] = {
    "--seed=3",         "--one-shot",    "--landmarks=9",    "--representatives=9",
    "--color-weight=2", "--set=limit=1", "--engine=compiler"};

START_TEST(an_option_with_no_effect_gets_a_warning)
{
    const struct pair pair = save_plain_room();
    const struct run *run = RUN("register", pair.source, pair.target, idle_options[_i]);
    assert_status(run, 0);
    assert_contains(run->errors, "no effect without");
}
END_TEST

START_TEST(a_global_start_finds_a_half_turn)
{
    const char *source = save_hills("source.xyz", -1);
    const char *target = save_hills("target.xyz", 1);
    const struct run *run = RUN("register", source, target, "--init", "global",
                                "--seed=18446744073709551615", "--json");
    assert_status(run, 0);
    ck_assert_str_eq(run->errors, "");
    ck_assert_double_eq_tol(number_at(run, "rotation_degrees"), 180, 0.1);
    ck_assert_double_gt(number_at(run, "feature_inliers"), 0);
    ck_assert_double_ge(number_at(run, "feature_matches"), number_at(run, "feature_inliers"));
    assert_contains(RUN("register", source, target, "--init=global")->output, "Features:  ");
}
END_TEST

START_TEST(a_global_start_with_nothing_to_go_by_gets_a_warning)
{
    const char *few = save_text("few.xyz", "1 1 2\n5 1 2\n1 4 2\n4 5 3\n");
    assert_contains(RUN("register", few, few, "--init=global")->errors, "the global search");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("options");
    TCase *tests = add_case(suite, "options");
    tcase_add_test(tests, the_covariance_is_the_inverse_of_the_information);
    tcase_add_test(tests, locked_components_stay_as_they_were);
    tcase_add_test(tests, each_way_to_weigh_pairs_gives_a_result_of_its_own);
    tcase_add_test(tests, a_scale_is_reported_and_leaves_normals_of_unit_length);
    tcase_add_test(tests, the_corner_of_a_room_has_no_scale);
    tcase_add_loop_test(tests, correspondences_name_the_rows_that_belong_together, 0, 2);
    tcase_add_test(tests, rows_without_a_partner_are_left_out);
    tcase_add_loop_test(tests, an_option_with_no_effect_gets_a_warning, 0, COUNT_OF(idle_options));
    tcase_add_test(tests, a_global_start_finds_a_half_turn);
    tcase_add_test(tests, a_global_start_with_nothing_to_go_by_gets_a_warning);
    return suite;
}
