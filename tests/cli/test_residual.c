/* pointcell register --residual: its poses, its reports and its refusals. */
#include "examples/motion.h"
#include "examples/town.h"
#include "tests/cli/program.h"
#include "tests/cli/room.h"

#include <math.h>
#include <stdlib.h>

static const double ROOM_SIZE = 10;

static pcell_transform scanner_motion(void)
{
    return motion_from(0.8, -0.3, 0.05, 1, 4);
}

/* The grey of a point depends on where in the town it is, so both scans agree on it. */
static const char *save_scan(const char *name, pcell_transform pose, uint64_t seed)
{
    static float xyz[SCAN_POINTS][3];
    static uint8_t greys[SCAN_POINTS];
    town_scan(&pose, seed, xyz[0]);
    for (size_t i = 0; i < SCAN_POINTS; i++) {
        double place[3];
        motion_apply(&pose, VALUES(xyz[i][0], xyz[i][1], xyz[i][2]), place);
        greys[i] = (uint8_t)(128 + 100 * sin(place[0] / 2) * cos(place[1] / 2));
    }
    pcell_points points = pcell_points_f32(xyz[0], SCAN_POINTS);
    points.colors = (pcell_colors){.data = greys, .type = PCELL_UINT8, .channels = 1};

    const char *path = scratch_path(name);
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(points, &cloud));
    assert_ok(pcell_cloud_write(path, cloud, NULL, NULL));
    pcell_cloud_free(cloud);
    return path;
}

static struct pair save_street(void)
{
    return (struct pair){save_scan("later.ply", scanner_motion(), 1),
                         save_scan("earlier.ply", pcell_identity(), 2)};
}

static const char *save_plane_residual(void)
{
    return save_text("plane.residual", "residual dot(p - q, nq)\n");
}

static pcell_transform converged_pose(const struct run *run)
{
    assert_status(run, 0);
    pcell_transform pose;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            pose.m[row][column] = entry_at(run, "transform", row, column);
    return pose;
}

static void assert_same_pose(pcell_transform a, pcell_transform b)
{
    ck_assert_mem_eq(&a, &b, sizeof a);
}

/* How far apart two poses put the corners of a cube of this size, at most. */
static double gap_over(double size, pcell_transform a, pcell_transform b)
{
    double gap = 0;
    for (int corner = 0; corner < 8; corner++) {
        const double point[] = {corner & 1 ? size : 0, corner & 2 ? size : 0,
                                corner & 4 ? size : 0};
        gap = fmax(gap, motion_distance_apart(&a, &b, point));
    }
    return gap;
}

START_TEST(a_written_plane_gives_the_pose_of_the_built_in_one)
{
    const struct pair pair = _i == 0 ? save_plain_room() : save_street();
    const double size = _i == 0 ? ROOM_SIZE : TOWN_BLOCK;
    const pcell_transform built_in =
        converged_pose(RUN("register", pair.source, pair.target, "--method=plane", "--json"));
    const pcell_transform written = converged_pose(
        RUN("register", pair.source, pair.target, "--residual", save_plane_residual(), "--json"));
    ck_assert_double_le(gap_over(size, built_in, written), 1e-6 * size);
}
END_TEST

static const char *const objectives[] = {"huber.residual", "intensity.residual",
                                         "symmetric.residual"};

START_TEST(an_example_finds_the_motion_of_a_scanner)
{
    const struct pair pair = save_street();
    const struct run *run = RUN("register", pair.source, pair.target, "--residual",
                                example_path(objectives[_i]), "--json");
    ck_assert_double_lt(gap_over(10, converged_pose(run), scanner_motion()), 0.02);
    ck_assert_double_eq(number_at(run, "undefined_pairs"), 0);
    ck_assert_str_eq(run->errors, "");
}
END_TEST

static const struct run *run_with(struct pair pair, const char *residual, const char *option)
{
    return RUN("register", pair.source, pair.target, "--residual", residual, option, "--json");
}

START_TEST(both_engines_give_the_same_bits)
{
    const struct pair pair = save_street();
    const char *residual = example_path(objectives[_i]);
    const struct run *run = run_with(pair, residual, "--engine=compiler");
    const pcell_transform compiled = converged_pose(run);
    ck_assert_str_eq(text_at(run, "residual.engine"), "compiler");

    run = run_with(pair, residual, "--engine=interpreter");
    assert_same_pose(converged_pose(run), compiled);
    ck_assert_str_eq(text_at(run, "residual.engine"), "interpreter");
    ck_assert_str_eq(run->errors, "");
}
END_TEST

START_TEST(opencl_gives_the_bits_of_the_cpu)
{
    if (!device_to_test(1))
        return;
    const struct pair pair = save_street();
    const char *residual = _i == 0 ? save_plane_residual() : example_path(objectives[_i - 1]);
    const pcell_transform on_cpu = converged_pose(run_with(pair, residual, "--devices=cpu"));
    const struct run *run = run_with(pair, residual, "--devices=opencl");
    assert_same_pose(converged_pose(run), on_cpu);
    ck_assert_double_gt(number_at(run, "segments.opencl"), 0);
    ck_assert_str_eq(run->errors, "");
}
END_TEST

/* The room's source lies 3 cm above its target. */
START_TEST(set_changes_a_param_and_the_last_value_counts)
{
    const struct pair pair = save_plain_room();
    const char *residual =
        save_text("a.residual", "param lift = 0\nresidual dot(p - q - vector(0, 0, lift), nq)");
    const struct run *run = RUN("register", pair.source, pair.target, "--residual", residual,
                                "--set", "lift=5", "--set", "lift=-0.02", "--json");
    ck_assert_double_eq_tol(converged_pose(run).m[2][3], -0.05, 2e-3);
}
END_TEST

START_TEST(both_reports_say_what_ran)
{
    const struct pair pair = save_plain_room();
    const char *residual = save_text("point.residual", "residual p - q");
    const struct run *run = run_with(pair, residual, "--engine=interpreter");
    assert_status(run, 0);
    ck_assert_str_eq(text_at(run, "method"), "residual");
    ck_assert_str_eq(text_at(run, "residual.file"), residual);
    ck_assert_double_eq(number_at(run, "residual.residuals"), 3);
    ck_assert(json_is_null(member(run, "residual.why_not_compiled")));

    run = RUN("register", pair.source, pair.target, "--residual", residual, "--engine=interpreter");
    assert_contains(run->output, "converged (residual, ");
    assert_contains(run->output, "point.residual (engine: interpreter)");
    ck_assert(
        json_is_null(member(RUN("register", pair.source, pair.target, "--json"), "residual")));
}
END_TEST

START_TEST(undefined_pairs_are_left_out_with_a_warning)
{
    const char *residual = save_text("a.residual", "residual dot(p - q, nq) * sqrt(8 - q.x)");
    const struct run *run = run_with(save_plain_room(), residual, "--engine=interpreter");
    ck_assert_double_eq_tol(converged_pose(run).m[2][3], -0.03, 1e-3);
    ck_assert_double_gt(number_at(run, "undefined_pairs"), 0);
    ck_assert_double_lt(number_at(run, "undefined_pairs"), number_at(run, "correspondences") / 2);
    assert_contains(run->errors, "pairs were left out");
}
END_TEST

START_TEST(a_residual_that_is_never_defined_is_no_success)
{
    const char *residual = save_text("a.residual", "residual sqrt(-1 - norm(p - q))");
    const char *scan = save_text("scan.xyz", "1 1 2\n5 1 2\n1 4 2\n4 5 3\n");
    const struct run *run = RUN("register", scan, scan, "--residual", residual);
    assert_status(run, 1);
    assert_contains(run->output, "not finite at any pair");
    assert_contains(run->errors, "4 of 4 pairs were left out");
}
END_TEST

START_TEST(a_residual_overrides_a_method_with_a_warning)
{
    const struct run *run = run_with(save_plain_room(), save_plane_residual(), "--method=color");
    assert_status(run, 0);
    assert_contains(run->errors, "--method has no effect with --residual");
}
END_TEST

/* The cache must be empty too, or it might hold what the compiler made before. */
static void hide_compiler(void)
{
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    setenv("POINTCELL_CC", scratch_path("missing"), 1);
}

START_TEST(a_missing_compiler_is_never_silent)
{
    const struct pair pair = save_plain_room();
    hide_compiler();
    const struct run *run = run_with(pair, save_plane_residual(), "--engine=auto");
    assert_status(run, 0);
    ck_assert_str_eq(text_at(run, "residual.engine"), "interpreter");
    assert_contains(run->errors, "was interpreted");
    assert_contains(run->errors, text_at(run, "residual.why_not_compiled"));

    assert_status(run_with(pair, save_plane_residual(), "--engine=compiler"), 3);
}
END_TEST

static const struct refusal refusals[] = {
    {"param gain = 1\nresidual dot(p - q, n)", "a.residual:2:21: 'n' has not been given a value"},
    {"residual p - q", "a.residual: there is no setting named gain"},
    {"param gain = 1\nresidual q", "a.residual: no residual changes with p or np"},
    {"param gain = 1\nblock x\nresidual x", "a.residual: an objective must read a pair"},
    {"param gain = 1\nresidual cp.x * (p - q)", "source.ply has no colours or intensities"},
    {"param gain = 1\nresidual cq.x * (p - q)", "target.ply has no colours or intensities"},
};

START_TEST(an_unfit_residual_is_bad_input)
{
    const char *residual = save_text("a.residual", refusals[_i].text);
    const struct run *run = run_with(save_plain_room(), residual, "--set=gain=2");
    assert_status(run, 2);
    assert_contains(run->errors, refusals[_i].words);
    ck_assert_str_eq(run->output, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("residual");
    TCase *tests = add_case(suite, "residual");
    tcase_add_loop_test(tests, a_written_plane_gives_the_pose_of_the_built_in_one, 0, 2);
    tcase_add_loop_test(tests, an_example_finds_the_motion_of_a_scanner, 0, COUNT_OF(objectives));
    tcase_add_loop_test(tests, both_engines_give_the_same_bits, 0, COUNT_OF(objectives));
    tcase_add_test(tests, set_changes_a_param_and_the_last_value_counts);
    tcase_add_test(tests, both_reports_say_what_ran);
    tcase_add_test(tests, undefined_pairs_are_left_out_with_a_warning);
    tcase_add_test(tests, a_residual_that_is_never_defined_is_no_success);
    tcase_add_test(tests, a_residual_overrides_a_method_with_a_warning);
    tcase_add_test(tests, a_missing_compiler_is_never_silent);
    tcase_add_loop_test(tests, an_unfit_residual_is_bad_input, 0, COUNT_OF(refusals));

    TCase *on_opencl = add_case(suite, "on OpenCL");
    tcase_set_tags(on_opencl, "opencl");
    tcase_add_loop_test(on_opencl, opencl_gives_the_bits_of_the_cpu, 0, 1 + COUNT_OF(objectives));
    return suite;
}
