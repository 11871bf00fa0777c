/* Units and coordinate systems in reports, and the warnings about them. */
#include "tests/cli/program.h"
#include "tests/cli/room.h"

enum { SIDE = 8, UTM_32N = 25832, UTM_33N = 25833, METRE = 9001, FOOT = 9002 };

static const struct shape {
    double corner[3];
    double sides[3];
    bool is_in_degrees;
} shapes[] = {
    {{8.54, 47.37, 400}, {0.001, 0.001, 12}, true},
    {{37.77, -122.42, 0}, {0.3, 0.4, 280}, true}, /* Latitude first. */
    {{8.54, 47.37, 0}, {0.01, 0.01, 0}, true},
    {{-0.05, 0.03, 0}, {0.15, 0.15, 0.12}, false}, /* A figurine. */
    {{0, 0, 0}, {0.001, 0.001, 1}, false},         /* A wire. */
    {{1.5, 2, 0.8}, {0.02, 0.02, 0.15}, false},    /* A pen on a desk. */
    {{10, 20, 0}, {0.15, 0.15, 10}, false},        /* A lamp post. */
    {{8.54, 47.37, 0}, {0.05, 0.05, 0.05}, false},
    {{500000, 5400000, 0}, {0.1, 0.1, 50}, false},
};

/* A curved sheet that fills the shape's box. */
static const char *save_shape(const struct shape *shape)
{
    struct sample sample = {0};
    put_text(&sample, "x y z\n");
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const double across = column / (SIDE - 1.0);
            const double along = row / (SIDE - 1.0);
            put_text(&sample, "%.8f %.8f %.8f\n", shape->corner[0] + across * shape->sides[0],
                     shape->corner[1] + along * shape->sides[1],
                     shape->corner[2] + across * along * shape->sides[2]);
        }
    }
    return save_sample("shape.xyz", &sample);
}

static bool speaks_of_degrees(const struct run *run)
{
    return strstr(run->errors, "look like degrees") != NULL;
}

START_TEST(degrees_get_a_warning_and_small_objects_do_not)
{
    const char *path = save_shape(&shapes[_i]);
    ck_assert_int_eq(speaks_of_degrees(RUN("info", path)), shapes[_i].is_in_degrees);
}
END_TEST

START_TEST(degrees_get_a_warning_wherever_distances_count)
{
    const char *path = save_shape(&shapes[0]);
    const char *output = scratch_path("a.ply");
    ck_assert(speaks_of_degrees(RUN("register", path, path)));
    ck_assert(speaks_of_degrees(RUN("knn", path, path)));
    ck_assert(speaks_of_degrees(RUN("match", path, path, "--norm", "l2")));
    ck_assert(speaks_of_degrees(RUN("convert", path, output, "--voxel", "1")));
    ck_assert(!speaks_of_degrees(RUN("convert", path, output)));
}
END_TEST

static void pad_to(struct sample *sample, size_t length)
{
    while (sample->length < length)
        put_integer(sample, 0, 1);
}

/* LAS 1.2 in millimetres, whose one record holds GeoTIFF keys for a system and its unit. */
static void put_las_header(struct sample *sample, unsigned system, unsigned unit)
{
    enum { HEADER_BYTES = 227, RECORD_HEADER_BYTES = 54, POINT_BYTES = 20, KEY_RECORD = 34735 };
    const uint16_t keys[] = {
        1, 1, 0, 3, 1024, 0, 1, 1, 3072, 0, 1, (uint16_t)system, 3076, 0, 1, (uint16_t)unit};
    put_text(sample, "LASF");
    pad_to(sample, 24);
    put_text(sample, "\1\2");
    pad_to(sample, 94);
    put_integer(sample, HEADER_BYTES, 2);
    put_integer(sample, HEADER_BYTES + RECORD_HEADER_BYTES + sizeof keys, 4);
    put_integer(sample, 1, 4);
    put_integer(sample, 0, 1);
    put_integer(sample, POINT_BYTES, 2);
    put_integer(sample, (uint64_t)SIDE * SIDE, 4);
    pad_to(sample, 131);
    for (int axis = 0; axis < 3; axis++)
        put_double(sample, 0.001);
    pad_to(sample, HEADER_BYTES + 2);
    put_text(sample, "LASF_Projection%c", 0);
    put_integer(sample, KEY_RECORD, 2);
    put_integer(sample, sizeof keys, 2);
    pad_to(sample, HEADER_BYTES + RECORD_HEADER_BYTES);
    for (int i = 0; i < COUNT_OF(keys); i++)
        put_integer(sample, keys[i], 2);
}

static const char *save_survey(const char *name, unsigned system, unsigned unit)
{
    struct sample sample = {0};
    put_las_header(&sample, system, unit);
    for (uint64_t i = 0; i < (uint64_t)SIDE * SIDE; i++) {
        put_integer(&sample, 1000 * (i % SIDE + 1), 4);
        put_integer(&sample, 1000 * (i / SIDE), 4);
        put_integer(&sample, 100 * (i * i % 17), 4);
        put_integer(&sample, 0, 8);
    }
    return save_sample(name, &sample);
}

START_TEST(info_gives_the_format_the_system_and_the_unit)
{
    const char *path = save_survey("a.las", UTM_32N, METRE);
    const struct run *run = RUN("info", path, "--json");
    ck_assert_str_eq(text_at(run, "format"), "LAS 1.2, point format 0");
    assert_contains(text_at(run, "coordinate_system"), "25832");
    ck_assert_str_eq(text_at(run, "unit"), "m");
    assert_contains(RUN("info", path)->output, "Unit:        m\n");
    ck_assert(json_is_null(member(RUN("info", save_plain_room().source, "--json"), "unit")));
}
END_TEST

START_TEST(lengths_are_reported_in_the_files_unit)
{
    const char *path = save_survey("a.las", UTM_32N, FOOT);
    const struct run *run = RUN("register", path, path, "-o", scratch_path("a.ply"));
    assert_contains(run->output, " ft along (");
    assert_contains(run->output, " ft\nStd. dev.: in ft, ");
    assert_contains(run->errors, "leaves out the coordinate system");
    assert_contains(run->errors, "the LAS header and its records");
    ck_assert_ptr_null(strstr(run->errors, "differ"));
}
END_TEST

START_TEST(different_systems_and_units_get_a_warning)
{
    const char *path = save_survey("a.las", UTM_32N, METRE);
    assert_contains(RUN("register", path, save_survey("b.las", UTM_33N, METRE))->errors,
                    "the coordinate systems differ");
    assert_contains(RUN("register", path, save_survey("b.las", UTM_32N, FOOT))->errors,
                    "the units differ");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("units");
    TCase *tests = add_case(suite, "units");
    tcase_add_loop_test(tests, degrees_get_a_warning_and_small_objects_do_not, 0, COUNT_OF(shapes));
    tcase_add_test(tests, degrees_get_a_warning_wherever_distances_count);
    tcase_add_test(tests, info_gives_the_format_the_system_and_the_unit);
    tcase_add_test(tests, lengths_are_reported_in_the_files_unit);
    tcase_add_test(tests, different_systems_and_units_get_a_warning);
    return suite;
}
