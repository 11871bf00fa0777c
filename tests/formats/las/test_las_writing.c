#include "tests/formats/las/made.h"

#include <fcntl.h>
#include <unistd.h>

enum { AT_ENCODING = 6, AT_SCALES = 131, AT_BOUNDS = 179 };

static const pcell_transform quarter_turn = {
    {{0, -1, 0, 4000000.0123}, {1, 0, 0, 0.0047}, {0, 0, 1, 0.0033}, {0, 0, 0, 1}}};

static struct recipe recipe_with_records(unsigned format)
{
    struct recipe recipe = plain_recipe(format);
    recipe.extra_bytes = 3;
    recipe.records[0] = (struct made_record){"a user", 7, "data", 4};
    if (recipe.minor_version == 4)
        recipe.extended[0] = (struct made_record){"a user", 8, "more", 4};
    if (recipe.minor_version >= 3) {
        recipe.encoding = 2;
        recipe.extended[recipe.minor_version - 3] =
            (struct made_record){"LASF_Spec", 65535, "abc", 3};
    }
    return recipe;
}

START_TEST(an_unmoved_cloud_keeps_every_byte)
{
    const struct recipe recipe = recipe_with_records((unsigned)_i);
    const char *path = save_las(&recipe);
    const pcell_transform identity = pcell_identity();
    pcell_write_report report;
    assert_same_las(convert(path, "copy.las", &identity, &report), path);
    ck_assert_str_eq(report.left_out, "");
}
END_TEST

START_TEST(a_stream_gets_the_same_bytes)
{
    const struct recipe recipe = recipe_with_records(9);
    pcell_cloud *cloud = read_cloud(save_las(&recipe));
    const int descriptor = open(scratch_path("stream"), O_WRONLY | O_CREAT, 0600);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.format = "las";
    assert_ok(pcell_cloud_write(path, cloud, &options, NULL));
    close(descriptor);
    pcell_cloud_free(cloud);
    assert_same_las(scratch_path("stream"), save_las(&recipe));
}
END_TEST

static const struct {
    const char *system;
    double scale;
    double moved_scales[2]; /* Of x and z. */
} grids[] = {
    {"", 0.01, {0.001, 0.001}},
    {"", 0.00025, {0.00025, 0.00025}},
    {"LOCAL_CS[\"a\",UNIT[\"foot\",0.3048]]", 0.0025, {0.0025, 0.001}},
    {"GEOGCS[\"a\",UNIT[\"degree\",0.01745329]]", 1e-7, {1e-9, 1e-7}},
};

START_TEST(a_move_loses_no_millimetre)
{
    const char *system = grids[_i].system;
    const double step = grids[_i].scale;
    const struct recipe recipe = {4, 9, .scale = step,
                                  .records = {{"LASF_Projection", 2112, system, strlen(system)}}};
    const char *path = convert(save_las(&recipe), "moved.las", &quarter_turn, NULL);
    struct sample file;
    load_sample(path, &file);
    const double *scales = grids[_i].moved_scales;
    ck_assert_double_eq(double_at(&file, AT_SCALES), scales[0]);
    ck_assert_double_eq(double_at(&file, AT_SCALES + 16), scales[1]);

    pcell_cloud *cloud = read_cloud(path);
    ck_assert_double_eq_tol(field_value(cloud, 2, "x"), 400 * step + 0.0123, scales[0]);
    ck_assert_double_eq_tol(field_value(cloud, 2, "z"), 9 * step + 0.0033, scales[1]);
    ck_assert_double_eq(double_at(&file, AT_BOUNDS), field_value(cloud, 2, "x"));
    ck_assert_double_eq(double_at(&file, AT_BOUNDS + 8), field_value(cloud, 0, "x"));
    ck_assert_double_eq(field_value(cloud, 2, "x_t"), -1.5);
    ck_assert_double_eq(field_value(cloud, 2, "y_t"), 1);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(stale_records_are_dropped_and_reported)
{
    struct recipe recipe = {4, 6, 4, .records = {{"copc", 1, "info", 4}, {"kept", 1, "a", 1}},
                            .extended = {{"copc", 1000, "tree", 4}}};
    pcell_write_report report;
    const char *path = convert(save_las(&recipe), "copy.las", NULL, &report);
    ck_assert_ptr_nonnull(strstr(report.left_out, "the spatial index, the waveforms"));
    recipe = (struct recipe){4, 6, 4, .records = {{"kept", 1, "a", 1}}};
    assert_same_las(path, save_las(&recipe));
}
END_TEST

START_TEST(las_comes_back_whole_from_another_format)
{
    static const char *const names[] = {"between.ply", "between.npy"};
    const struct recipe recipe = plain_recipe((unsigned)_i / 2);
    const char *between = convert(save_las(&recipe), names[_i % 2], NULL, NULL);
    const char *path = convert(between, "back.las", NULL, NULL);
    struct sample file;
    load_sample(path, &file);
    ck_assert_uint_eq(integer_at(&file, 104, 1), recipe.format);
    ck_assert_double_eq(double_at(&file, AT_SCALES), 0.01);
    pcell_cloud *cloud = read_cloud(path);
    assert_row(pcell_cloud_points(cloud), 2, 500002, 3999996, 9 * 0.01);
    assert_made_fields(cloud, recipe.format);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(other_fields_become_extra_bytes)
{
    const char *text =
        save_text("a.pcd", "FIELDS x y z nx ny nz rgb intensity UserData classification h\n"
                           "TYPE F F F F F F U F U I F\nCOUNT 1 1 1 1 1 1 1 1 1 1 2\n"
                           "POINTS 3\nDATA ascii\n"
                           "nan 0 0 0 0 0 0 7 0 -1 0 0\n"
                           "1 2 3 1 0 0 16711808 0.25 9 40 5 6\n"
                           "4 5 6.000001 0 1 0 0 1 0 2 7 8\n");
    pcell_write_report report;
    const char *path = convert(text, "a.las", NULL, &report);
    ck_assert_uint_eq(report.points, 2);
    ck_assert_str_eq(report.left_out, "1 row without a finite position");

    pcell_cloud *cloud = read_cloud(convert(path, "b.las", &quarter_turn, NULL));
    ck_assert_str_eq(pcell_cloud_format(cloud), "LAS 1.4, point format 7");
    ck_assert_double_eq_tol(field_value(cloud, 1, "z"), 6.003301, 1e-9);
    assert_row(pcell_cloud_normals(cloud), 1, -1, 0, 0);
    ck_assert_double_eq(field_value(cloud, 0, "red"), 65535);
    ck_assert_double_eq(field_value(cloud, 0, "blue"), 128 * 257);
    ck_assert_double_eq(field_value(cloud, 0, "intensity"), 16384);
    ck_assert_double_eq(field_value(cloud, 0, "original_intensity"), 0.25);
    ck_assert_double_eq(field_value(cloud, 0, "classification"), 40);
    ck_assert_double_eq(field_value(cloud, 0, "user_data"), 9);
    ck_assert_double_eq(field_value(cloud, 0, "return_number"), 1);
    ck_assert_double_eq(field_value(cloud, 1, "h_1"), 8);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(a_cloud_too_wide_for_millimetres_is_reported)
{
    pcell_write_report report;
    convert(save_text("a.xyz", "0.001 0 0\n9000000 0 0\n"), "a.las", NULL, &report);
    ck_assert_str_eq(report.left_out, "digits of x below 1e-2");
}
END_TEST

START_TEST(many_packed_colours_are_all_kept)
{
    struct sample sample = {0};
    put_text(&sample, "FIELDS x y z");
    for (int i = 0; i < 40; i++)
        put_text(&sample, " rgba");
    put_text(&sample, "\nPOINTS 1\nDATA ascii\n1 2 3");
    for (int i = 1; i <= 40; i++)
        put_text(&sample, " %d", i);
    pcell_cloud *cloud = read_cloud(convert(save_sample("a.pcd", &sample), "a.las", NULL, NULL));
    ck_assert_double_eq(field_value(cloud, 0, "blue"), 257);
    ck_assert_double_eq(field_value(cloud, 0, "packed_blue_39"), 40);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(clipped_colours_are_kept_as_they_were)
{
    const char *text = save_text("a.csv", "x,y,z,red,green,blue\n1,2,3,70000,-5,3\n");
    pcell_cloud *cloud = read_cloud(convert(text, "a.las", NULL, NULL));
    ck_assert_double_eq(field_value(cloud, 0, "red"), 65535);
    ck_assert_double_eq(field_value(cloud, 0, "original_red"), 70000);
    ck_assert_double_eq(field_value(cloud, 0, "original_green"), -5);
    ck_assert_str_eq(pcell_cloud_field_name(cloud, pcell_cloud_field_count(cloud) - 1),
                     "original_green");
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(half_of_a_return_invents_no_other_half)
{
    const char *text = save_text("a.csv", "x,y,z,return_number\n1,2,3,3\n");
    pcell_cloud *cloud = read_cloud(convert(text, "a.las", NULL, NULL));
    ck_assert_double_eq(field_value(cloud, 0, "return_number"), 3);
    ck_assert_double_eq(field_value(cloud, 0, "number_of_returns"), 0);
    pcell_cloud_free(cloud);
}
END_TEST

static const struct {
    double seconds;
    unsigned encoding;
} times[] = {{0, 0}, {605000.5, 0}, {3e8, 1}, {-5e7, 1}};

START_TEST(the_header_tells_the_kind_of_time)
{
    struct sample sample = {0};
    put_text(&sample, "x,y,z,gps_time\n1,2,3,%.1f\n", times[_i].seconds);
    load_sample(convert(save_sample("a.csv", &sample), "a.las", NULL, NULL), &sample);
    ck_assert_uint_eq(integer_at(&sample, AT_ENCODING, 2), times[_i].encoding);
}
END_TEST

START_TEST(waveforms_under_another_name_are_written_once)
{
    const struct recipe recipe = {
        4, 9, 2, .extended = {{"a user", 1, "a", 1}, {"LAS_Spec", 65535, "waves", 5}}};
    const char *path = save_las(&recipe);
    assert_same_las(convert(path, "copy.las", NULL, NULL), path);
}
END_TEST

#ifdef HAVE_LASZIP

START_TEST(laz_keeps_every_byte)
{
    const struct recipe recipe = recipe_with_records((unsigned)_i);
    const char *path = save_las(&recipe);
    assert_same_las(convert(convert(path, "a.laz", NULL, NULL), "back.las", NULL, NULL), path);
}
END_TEST

START_TEST(false_laz_is_refused)
{
    const struct recipe recipe = plain_recipe(3);
    struct sample file;
    load_sample(convert(save_las(&recipe), "a.laz", NULL, NULL), &file);
    const uint64_t table = integer_at(&file, integer_at(&file, 96, 4), 8);
    const char *path = scratch_path("cut.laz");
    for (size_t length = 4; length <= table + 8; length++) {
        write_file(path, file.bytes, length);
        assert_refused(path, "truncated");
    }
    set_integer(&file, 107, 4000000000, 4);
    assert_refused(save_sample("many.laz", &file), "claims 4000000000 points");
    set_integer(&file, 107, 40000, 4);
    assert_refused(save_sample("more.laz", &file), "cannot expand");
}
END_TEST

static void assert_laz_count_leaves_out(struct sample *file, uint64_t count, const char *left_out)
{
    set_integer(file, 107, count, 4);
    pcell_cloud *cloud = read_cloud(save_sample("counted.laz", file));
    ck_assert_str_eq(pcell_cloud_left_out(cloud), left_out);
    pcell_cloud_free(cloud);
}

START_TEST(uncounted_chunks_are_reported)
{
    enum { TWO_CHUNKS = 50001 };
    static const float zeros[3 * TWO_CHUNKS];
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(pcell_points_f32(zeros, TWO_CHUNKS), &cloud));
    assert_ok(pcell_cloud_write(scratch_path("a.laz"), cloud, NULL, NULL));
    pcell_cloud_free(cloud);
    struct sample file;
    load_sample(scratch_path("a.laz"), &file);
    assert_laz_count_leaves_out(&file, TWO_CHUNKS, "");
    assert_laz_count_leaves_out(&file, 10, "data that the header does not declare");
    assert_laz_count_leaves_out(&file, 0, "data that the header does not declare");
}
END_TEST

#else

START_TEST(laz_says_how_to_get_laszip)
{
    printf("skipped: LAZ, since this build has no LASzip\n");
    const struct recipe recipe = plain_recipe(0);
    pcell_cloud *cloud = read_cloud(save_las(&recipe));
    assert_error(pcell_cloud_write(scratch_path("a.laz"), cloud, NULL, NULL), PCELL_ERROR_FILE,
                 "--with-laszip");
    pcell_cloud_free(cloud);
}
END_TEST

#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("writing LAS");
    TCase *tests = add_case(suite, "writing LAS");
    tcase_add_loop_test(tests, an_unmoved_cloud_keeps_every_byte, 0, MADE_FORMATS);
    tcase_add_test(tests, a_stream_gets_the_same_bytes);
    tcase_add_loop_test(tests, a_move_loses_no_millimetre, 0, COUNT_OF(grids));
    tcase_add_test(tests, stale_records_are_dropped_and_reported);
    tcase_add_loop_test(tests, las_comes_back_whole_from_another_format, 0, 2 * MADE_FORMATS);
    tcase_add_test(tests, other_fields_become_extra_bytes);
    tcase_add_test(tests, a_cloud_too_wide_for_millimetres_is_reported);
    tcase_add_test(tests, many_packed_colours_are_all_kept);
    tcase_add_test(tests, clipped_colours_are_kept_as_they_were);
    tcase_add_test(tests, half_of_a_return_invents_no_other_half);
    tcase_add_loop_test(tests, the_header_tells_the_kind_of_time, 0, COUNT_OF(times));
    tcase_add_test(tests, waveforms_under_another_name_are_written_once);
#ifdef HAVE_LASZIP
    tcase_add_loop_test(tests, laz_keeps_every_byte, 0, MADE_FORMATS);
    tcase_add_test(tests, false_laz_is_refused);
    tcase_add_test(tests, uncounted_chunks_are_reported);
#else
    tcase_add_test(tests, laz_says_how_to_get_laszip);
#endif
    return suite;
}
