#include "tests/formats/las/made.h"

#include <sys/wait.h>

START_TEST(every_point_format_is_read)
{
    const struct recipe recipe = plain_recipe((unsigned)_i);
    pcell_cloud *cloud = read_cloud(save_las(&recipe));
    char format[48];
    snprintf(format, sizeof format, "LAS 1.%u, point format %d", recipe.minor_version, _i);
    ck_assert_str_eq(pcell_cloud_format(cloud), format);
    ck_assert_str_eq(pcell_cloud_coordinate_system(cloud), "");
    ck_assert_str_eq(pcell_cloud_unit(cloud), "");
    assert_row(pcell_cloud_points(cloud), 2, 500002, 3999996, 9 * 0.01);
    assert_made_fields(cloud, recipe.format);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(extra_bytes_follow_their_descriptors)
{
    struct sample descriptors = {0};
    put_descriptor(&descriptors, "height", 4, 8 | 16, 0.5, 100);
    put_descriptor(&descriptors, "pair", 11, 0, 0, 0);
    put_descriptor(&descriptors, "X", 0, 1, 0, 0);
    put_descriptor(&descriptors, "stripped", 10, 0, 0, 0);
    const struct recipe recipe = {
        4, 6, .extra_bytes = 7,
        .records = {{"LASF_Spec", 4, descriptors.bytes, descriptors.length}}};
    const char *path = save_las(&recipe);
    pcell_cloud *cloud = read_cloud(path);
    ck_assert_double_eq(field_value(cloud, 0, "height"), 0x0201 * 0.5 + 100);
    ck_assert_double_eq(field_value(cloud, 0, "pair"), 3);
    ck_assert_double_eq(field_value(cloud, 0, "X"), 5);
    ck_assert_double_eq(field_value(cloud, 1, "ExtraBytes"), 7);
    pcell_cloud_free(cloud);
    assert_same_las(convert(path, "copy.las", NULL, NULL), path);
}
END_TEST

static void assert_system(struct made_record record, const char *name, const char *unit)
{
    static const char citations[] = "no|Site grid|";
    const struct recipe recipe = {
        4, 1, .records = {record, {"LASF_Projection", 34737, citations, sizeof citations}}};
    pcell_cloud *cloud = read_cloud(save_las(&recipe));
    ck_assert_str_eq(pcell_cloud_coordinate_system(cloud), name);
    ck_assert_str_eq(pcell_cloud_unit(cloud), unit);
    pcell_cloud_free(cloud);
}

static const struct {
    uint16_t keys[8];
    const char *name;
    const char *unit;
} keyed_systems[] = {
    {{3072, 0, 1, 32617, 3076, 0, 1, 9001}, "EPSG:32617", "m"},
    {{1024, 0, 1, 2, 2048, 0, 1, 4326}, "EPSG:4326", "degrees"},
    {{1024, 0, 1, 1, 2048, 0, 1, 4326}, "", ""},
    {{1026, 34737, 10, 3, 3076, 0, 1, 9003}, "Site grid", "US ft"},
    {{1026, 34737, 900, 900, 3076, 0, 1, 9002}, "", "ft"},
};

START_TEST(geotiff_keys_name_the_system)
{
    struct sample keys = {0};
    put_integer(&keys, 0x0002000000010001, 8);
    for (size_t i = 0; i < 8; i++)
        put_integer(&keys, keyed_systems[_i].keys[i], 2);
    assert_system((struct made_record){"LASF_Projection", 34735, keys.bytes, keys.length},
                  keyed_systems[_i].name, keyed_systems[_i].unit);
}
END_TEST

#define GEOGRAPHIC "GEOGCS[\"WGS 84\",DATUM[\"a]\"],UNIT[\"degree\",0.0174532925199433]]"

static const char *const written_systems[][3] = {
    {GEOGRAPHIC, "WGS 84", "degrees"},
    {"PROJCS[\"A\"," GEOGRAPHIC ",UNIT[\"foot\",0.3048],VERTCS[\"V\",UNIT[\"m\",1]]]", "A", "ft"},
    {"COMPD_CS[\"B\",PROJCS[\"A\"," GEOGRAPHIC ",UNIT[\"f\",0.3048006096]]]", "B", "US ft"},
    {"PROJCRS[\"C\",\n BASEGEOGCRS[\"G\",ANGLEUNIT[\"d\",0.01745329]],\n CONVERSION[\"U\","
     "PARAMETER[\"p\",0,LENGTHUNIT[\"f\",0.3048]]],AXIS[\"E\",east,LENGTHUNIT[\"m\",1]]]",
     "C", "m"},
    {"PROJCS[\"cut\x1B", "cut?", ""},
};

START_TEST(well_known_text_names_the_system)
{
    const char *const *system = written_systems[_i];
    assert_system((struct made_record){"LASF_Projection", 2112, system[0], strlen(system[0])},
                  system[1], system[2]);
}
END_TEST

static const struct recipe full = {4, 9, 2, .records = {{"a user", 1, "abc", 3}},
                                   .extended = {{"LASF_Spec", 65535, "waves", 5}}};

START_TEST(a_pipe_is_read)
{
    struct sample sample = {0};
    put_las(&sample, &full);
    const char *path = scratch_path("pipe");
    feed_pipe(path, sample.bytes, sample.length);
    assert_same_las(convert(path, "copy.las", NULL, NULL), save_las(&full));
    wait(NULL);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    const struct recipe recipe = _i ? full : plain_recipe(0);
    struct sample sample = {0};
    put_las(&sample, &recipe);
    const char *path = scratch_path("cut.las");
    for (size_t length = 4; length < sample.length; length++) {
        write_file(path, sample.bytes, length);
        assert_refused(path, "truncated");
    }
}
END_TEST

static const struct {
    size_t at;
    size_t bytes;
    uint64_t value;
    const char *words;
} lies[] = {
    {0, 1, 'X', "not a LAS"},
    {25, 1, 5, "LAS 1.5 is not supported"},
    {94, 2, 227, "too short for LAS 1.4"},
    {96, 4, 100, "start within it"},
    {100, 4, 2, "run into its points"},
    {100, 4, 4000000000, "too many"},
    {104, 1, 11, "point format 11"},
    {104, 1, 128 + 9, "no record says how"},
    {105, 2, 58, "format 9 takes 59"},
    {107, 4, 2, "both 2 and 3 points"},
    {139, 8, 0, "y scale"},
    {235, 8, 1, "before the points"},
    {235, 8, UINT64_MAX, "truncated"},
    {247, 8, 4, "room for 3"},
    {247, 8, 4000000000, "claims 4000000000 points"},
};

START_TEST(false_claims_are_named)
{
    struct sample sample = {0};
    put_las(&sample, &full);
    set_integer(&sample, lies[_i].at, lies[_i].value, lies[_i].bytes);
    assert_refused(save_sample("a.las", &sample), lies[_i].words);
}
END_TEST

START_TEST(uncounted_points_are_reported)
{
    const struct recipe recipe = plain_recipe(1);
    struct sample sample = {0};
    put_las(&sample, &recipe);
    set_integer(&sample, 107, 0, 4);
    pcell_cloud *cloud = read_cloud(save_sample("a.las", &sample));
    ck_assert_str_eq(pcell_cloud_left_out(cloud), "data that the header does not declare");
    pcell_cloud_free(cloud);
}
END_TEST

/* Most of its worth is under the sanitizers. */
START_TEST(damage_gives_a_cloud_or_a_message)
{
    struct sample descriptors = {0};
    put_descriptor(&descriptors, "a", 24, 8, 0.5, 0);
    struct recipe recipe = full;
    recipe.extra_bytes = 8;
    recipe.records[0] = (struct made_record){"LASF_Spec", 4, descriptors.bytes, descriptors.length};
    recipe.records[1] =
        (struct made_record){"LASF_Projection", 2112, GEOGRAPHIC, sizeof GEOGRAPHIC};
    struct sample whole = {0};
    put_las(&whole, &recipe);
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.format = "las";

    uint64_t seed = 1;
    const char *path = scratch_path("a.las");
    for (int trial = 0; trial < 2000; trial++) {
        struct sample sample = whole;
        for (int change = 0; change < 6; change++)
            sample.bytes[random_below(&seed, sample.length)] = (char)random_bits(&seed);
        write_file(path, sample.bytes, sample.length);
        pcell_cloud *cloud = NULL;
        const pcell_status status = pcell_cloud_read(path, &cloud);
        if (status == PCELL_OK)
            assert_ok(pcell_cloud_write("/dev/null", cloud, &options, NULL));
        else
            assert_error(status, PCELL_ERROR_FILE, path);
        pcell_cloud_free(cloud);
    }
}
END_TEST

START_TEST(data_after_the_last_record_are_reported)
{
    struct sample sample = {0};
    put_las(&sample, &full);
    put_text(&sample, "%100s", "more waves");
    pcell_cloud *cloud = read_cloud(save_sample("a.las", &sample));
    ck_assert_str_eq(pcell_cloud_left_out(cloud), "data that the header does not declare");
    pcell_cloud_free(cloud);
}
END_TEST

/* It points into the points, at their end, or past it. */
START_TEST(a_stale_pointer_to_waveforms_is_reported)
{
    const struct recipe recipe = {3, 4, .encoding = 2};
    struct sample sample = {0};
    put_las(&sample, &recipe);
    set_integer(&sample, 227, sample.length - 100 + 100 * (size_t)_i, 8);
    pcell_cloud *cloud = read_cloud(save_sample("a.las", &sample));
    assert_made_fields(cloud, recipe.format);
    ck_assert_str_eq(pcell_cloud_left_out(cloud),
                     "waveforms that the header claims but the file lacks");
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(numbers_that_cannot_be_scaled_say_so)
{
    struct sample descriptors = {0};
    put_descriptor(&descriptors, "long", 8, 8, 0.001, 0);
    put_descriptor(&descriptors, "float", 9, 16, 0, 100);
    put_descriptor(&descriptors, "plain", 9, 8 | 16, 1, 0);
    const struct recipe recipe = {
        4, 0, .extra_bytes = 16,
        .records = {{"LASF_Spec", 4, descriptors.bytes, descriptors.length}}};
    const char *path = save_las(&recipe);
    pcell_cloud *cloud = read_cloud(path);
    ck_assert_double_eq(field_value(cloud, 0, "long_unscaled"), (double)0x0807060504030201);
    ck_assert_double_lt(field_value(cloud, 0, "float_unscaled"), 1);
    ck_assert_double_lt(field_value(cloud, 0, "plain"), 1);
    pcell_cloud_free(cloud);
    assert_same_las(convert(path, "copy.las", NULL, NULL), path);
}
END_TEST

START_TEST(the_first_descriptors_count_unless_extended_ones_follow)
{
    struct sample first = {0};
    struct sample second = {0};
    put_descriptor(&first, "first", 1, 0, 0, 0);
    put_descriptor(&second, "second", 1, 0, 0, 0);
    struct recipe recipe = {4, 0, .extra_bytes = 2,
                            .records = {{"LASF_Spec", 4, first.bytes, first.length}}};
    *(_i ? &recipe.extended[0] : &recipe.records[1]) =
        (struct made_record){"LASF_Spec", 4, second.bytes, second.length};
    pcell_cloud *cloud = read_cloud(save_las(&recipe));
    ck_assert_double_eq(field_value(cloud, 0, _i ? "second" : "first"), 1);
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reading LAS");
    TCase *tests = add_case(suite, "reading LAS");
    tcase_add_loop_test(tests, every_point_format_is_read, 0, MADE_FORMATS);
    tcase_add_test(tests, extra_bytes_follow_their_descriptors);
    tcase_add_loop_test(tests, geotiff_keys_name_the_system, 0, COUNT_OF(keyed_systems));
    tcase_add_loop_test(tests, well_known_text_names_the_system, 0, COUNT_OF(written_systems));
    tcase_add_test(tests, a_pipe_is_read);
    tcase_add_loop_test(tests, every_truncation_is_refused, 0, 2);
    tcase_add_loop_test(tests, false_claims_are_named, 0, COUNT_OF(lies));
    tcase_add_test(tests, uncounted_points_are_reported);
    tcase_add_test(tests, damage_gives_a_cloud_or_a_message);
    tcase_add_test(tests, data_after_the_last_record_are_reported);
    tcase_add_loop_test(tests, a_stale_pointer_to_waveforms_is_reported, 0, 3);
    tcase_add_test(tests, numbers_that_cannot_be_scaled_say_so);
    tcase_add_loop_test(tests, the_first_descriptors_count_unless_extended_ones_follow, 0, 2);
    return suite;
}
