/* Scenes that mislead a plain coarse-to-fine run. Each pair of clouds lies in one frame, so the
 * right answer is the identity. */
#include "tests/host/boxes.h"
#include "tests/host/scenes.h"

#include <math.h>

static pcell_registration registered_from(pcell_transform guess, pcell_points source,
                                          pcell_points target, int method)
{
    pcell_registration_options options = options_for(method);
    options.initial = guess;
    return registered(source, target, options);
}

static pcell_transform close_guess(void)
{
    return motion((double[]){1, -2, 3}, 0.5, (double[]){0.06, -0.05, 0.03});
}

#define assert_within(result, source, distance)                                                    \
    ck_assert_double_lt(disagreement(source, (result).transform, pcell_identity()), distance)

START_TEST(a_good_guess_survives_a_small_overlap)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        const double overlap = 0.3 + 0.1 * (double)seed;
        const double edge = 10 * overlap / (2 - overlap);
        const struct world yard = cluttered_yard(10, 50, seed);
        const pcell_points source =
            cropped(survey_of(yard, 80, 0.005, 1), (struct box){{-10, -10, -1}, {edge, 10, 2}});
        const pcell_points target =
            cropped(survey_of(yard, 80, 0.005, 2), (struct box){{-edge, -10, -1}, {10, 10, 2}});
        const pcell_registration result = registered_from(close_guess(), source, target, _i);
        assert_outcome(result, "converged");
        assert_within(result, source, 0.02);
        ck_assert_double_eq_tol(result.fitness, overlap, 0.1);
    }
}

static pcell_points scan_within(struct world map, double half_side, uint64_t seed)
{
    return cropped(survey_of(map, 60, 0.005, seed),
                   (struct box){{-half_side, -half_side, -1}, {half_side, half_side, 2}});
}

START_TEST(a_small_scan_sets_the_scale_on_a_large_map)
{
    const struct world map = cluttered_yard(30, 600, 1);
    const pcell_points source = scan_within(map, 3, 1);
    const pcell_registration result =
        registered_from(close_guess(), source, survey_of(map, 60, 0.005, 2), _i);
    assert_outcome(result, "converged");
    assert_within(result, source, 0.01);
    ck_assert_double_lt(result.voxel, 0.15);
}

START_TEST(a_prepared_map_gives_the_same_bits_for_scans_of_any_size)
{
    const struct world map = cluttered_yard(12, 100, 1);
    const pcell_points packed = survey_of(map, 60, 0.005, 2);
    pcell_points target = packed;
    pcell_points fleeting = moved(packed, pcell_identity());
    target.count = fleeting.count = packed.count / (size_t)_i;
    target.stride = fleeting.stride = packed.stride * (size_t)_i;
    pcell_target *prepared = NULL;
    assert_ok(pcell_target_prepare(NULL, fleeting, NULL, &prepared));
    memset((void *)fleeting.data, 0xff, packed.count * packed.stride);

    static const double half_sides[] = {2, 12, 4, 2};
    for (int i = 0; i < COUNT_OF(half_sides); i++) {
        const pcell_points source = scan_within(map, half_sides[i], 1);
        pcell_registration result;
        pcell_registration_init(&result);
        assert_ok(pcell_register_to(NULL, source, prepared, NULL, &result));
        const pcell_registration direct = registered_on(NULL, source, target, NULL);
        assert_same_bits(&result, &direct);
    }
    pcell_target_free(prepared);
}

static pcell_points joined(pcell_points a, pcell_points b)
{
    double(*rows)[3] = test_memory(a.count + b.count, sizeof *rows);
    memcpy(rows, a.data, a.count * sizeof *rows);
    memcpy(rows + a.count, b.data, b.count * sizeof *rows);
    return pcell_points_f64(rows[0], a.count + b.count);
}

static pcell_points corridor_with_pillars(uint64_t seed)
{
    static const struct box pillars[] = {
        {{6, 1, 1}, {6.4, 1.3, 4}}, {{14, 1, 1}, {14.4, 1.3, 4}}, {{25, 1, 1}, {25.4, 1.3, 4}}};
    const struct world world = {.box_count = COUNT_OF(pillars), .boxes = pillars};
    return joined(corridor(40000, 0.004, seed), survey_of(world, 150, 0.004, seed));
}

START_TEST(small_features_fix_a_corridor_from_near_and_far)
{
    const pcell_points source = corridor_with_pillars(1);
    for (int step = 0; step < 3; step++) {
        const pcell_registration result =
            registered_from(shift_by(0.2 * step, 0.05, 0.03), source, corridor_with_pillars(2), _i);
        assert_outcome(result, "converged");
        assert_within(result, source, 0.02);
    }
}

/* The scans look alike from both places, so laying ring on ring would hide the motion. */
static pcell_registration lidar_moving_through(struct world world, size_t rings, double noise,
                                               pcell_transform guess, int method)
{
    const pcell_points source = lidar_scan_of(world, (double[]){0.5, 0, 1.5}, rings, noise, 1);
    const pcell_points target = lidar_scan_of(world, (double[]){0, 0, 1.5}, rings, noise, 2);
    return registered_from(guess, source, target, method);
}

static const struct box hallway[] = {
    {{-99, 1.5, 0}, {99, 2, 3}},
    {{-99, -2, 0}, {99, -1.5, 3}},
    {{-99, -2, 3}, {99, 2, 4}},
    {{8, -2, 0}, {9, 2, 3}}, /* Closes it. */
};

START_TEST(a_lidars_rings_do_not_pass_for_features)
{
    const struct {
        struct world world;
        const char *weak;
    } places[] = {
        {{.box_count = COUNT_OF(hallway) - 1, .boxes = hallway}, "x"},
        {{.tunnel_radius = 4}, "x"},
        {{.box_count = 0}, "x y yaw"},
    };
    for (int i = 0; i < COUNT_OF(places); i++) {
        const pcell_registration result =
            lidar_moving_through(places[i].world, (size_t)16 << _i % 3, _i / 3 % 2 ? 0.02 : 0.005,
                                 shift_by(0, 0, 0.03), _i / 6);
        assert_outcome(result, "degenerate");
        ck_assert_str_eq(weak_names(&result), places[i].weak);
        ck_assert_double_lt(fabs(result.center_motion[0]), 0.02);
    }
}

START_TEST(a_lidar_finds_its_way_by_an_end_wall)
{
    const struct world world = {.box_count = COUNT_OF(hallway), .boxes = hallway};
    const pcell_registration result =
        lidar_moving_through(world, 32, 0.01, shift_by(-0.5, 0, 0), PCELL_METHOD_GICP);
    assert_outcome(result, "converged");
    ck_assert_double_lt(fabs(result.center_motion[0]), 0.02);
}

START_TEST(point_to_point_names_the_directions_it_can_slide_in)
{
    pcell_registration_options options = options_for(PCELL_METHOD_POINT);
    if (_i) {
        options.voxel = 0;
        options.max_distance = 0.2;
    }
    pcell_registration result = registered(flat_grid(0.001, 1), flat_grid(0.001, 2), options);
    assert_outcome(result, "degenerate");
    ck_assert_str_eq(weak_names(&result), "x y yaw");

    result = registered(corridor(9000, 0.005, 1), corridor(9000, 0.005, 2), options);
    assert_outcome(result, "degenerate");
    ck_assert_str_eq(weak_names(&result), "x");
}

static pcell_points plan_of_room(uint64_t seed)
{
    enum { COUNT = 720 };
    double(*rows)[3] = test_memory(COUNT, sizeof *rows);
    for (size_t i = 0; i < COUNT; i++) {
        rows[i][i % 2] = random_between(&seed, -4, 4);
        rows[i][1 - i % 2] = (i % 4 < 2 ? 4 : -4) + 0.01 * random_gaussian(&seed);
    }
    return pcell_points_f64(rows[0], COUNT);
}

START_TEST(point_to_point_solves_a_two_dimensional_scan)
{
    const pcell_transform guess = motion((double[]){0, 0, 1}, 3, (double[]){0.2, -0.1, 0});
    const pcell_points source = plan_of_room(1);
    const pcell_registration result =
        registered_from(guess, source, plan_of_room(2), PCELL_METHOD_POINT);
    assert_outcome(result, "converged");
    assert_within(result, source, 0.02);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("hard scenes");
    TCase *tests = add_case(suite, "hard scenes");
    tcase_add_loop_test(tests, a_good_guess_survives_a_small_overlap, 0, PCELL_METHOD_POINT);
    tcase_add_loop_test(tests, a_small_scan_sets_the_scale_on_a_large_map, 0, PCELL_METHOD_POINT);
    tcase_add_loop_test(tests, a_prepared_map_gives_the_same_bits_for_scans_of_any_size, 1, 3);
    tcase_add_loop_test(tests, small_features_fix_a_corridor_from_near_and_far, 0,
                        PCELL_METHOD_POINT);
    tcase_add_loop_test(tests, a_lidars_rings_do_not_pass_for_features, 0, 12);
    tcase_add_test(tests, a_lidar_finds_its_way_by_an_end_wall);
    tcase_add_loop_test(tests, point_to_point_names_the_directions_it_can_slide_in, 0, 2);
    tcase_add_test(tests, point_to_point_solves_a_two_dimensional_scan);
    return suite;
}
