/* Arguments, help, and the commands that compute nothing. */
#include "tests/cli/program.h"

#include <stdlib.h>

START_TEST(help_and_version_are_printed)
{
    const struct run *run = RUN("--help");
    assert_status(run, 0);
    assert_contains(run->output, "register SOURCE TARGET");
    assert_contains(run->output, "--workers N");

    run = RUN("register", "-h");
    assert_status(run, 0);
    assert_contains(run->output, "--max-distance D");

    run = RUN("--version");
    assert_status(run, 0);
    assert_contains(run->output, pcell_version());
}
END_TEST

static const struct {
    const char *words[7];
    const char *message;
} mistakes[] = {
    {{NULL}, "a command is missing"},
    {{"align"}, "no command 'align'"},
    {{"register", "a"}, "a file is missing"},
    {{"info", "a", "b"}, "'b' is one file too many"},
    {{"info", "a", "--voxel", "1"}, "info has no option --voxel"},
    {{"--voxel", "1", "register"}, "no option --voxel before the command"},
    {{"register", "--vox=1"}, "register has no option --vox;"},
    {{"register", "--json=yes"}, "--json takes no value"},
    {{"register", "--voxel"}, "--voxel needs a length"},
    {{"register", "--transform", "--json"}, "--transform needs a file name"},
    {{"register", "-o", ""}, "-o takes a file name"},
    {{"register", "--voxel", "0,25"}, "not '0,25'"},
    {{"register", "--voxel", "-1"}, "not '-1'"},
    {{"register", "--voxel", "nan"}, "not 'nan'"},
    {{"register", "--voxel", "1e999"}, "not '1e999'"},
    {{"register", "--voxel", "1.2.3"}, "not '1.2.3'"},
    {{"register", "--max-distance=0"}, "above 0"},
    {{"register", "--max-iterations", "1.5"}, "a whole number"},
    {{"register", "--max-iterations", "4294967296"}, "a whole number"},
    {{"register", "--neighbors", "2"}, "from 3 to 256"},
    {{"register", "--workers", "0"}, "above 0"},
    {{"register", "--method", "best"}, "point, plane, gicp, color or photogeometric"},
    {{"register", "--kernel", "l1"}, "huber, cauchy, tukey"},
    {{"register", "--kernel-scale", "0"}, "above 0"},
    {{"register", "--trim", "20"}, "from 0 to 0.95"},
    {{"register", "--free", "x,,yaw"}, "roll, pitch and yaw"},
    {{"register", "--seed", "18446744073709551616"}, "below 2^64"},
    {{"register", "--seed", "-1"}, "not '-1'"},
    {{"register", "--color-weight", "-1"}, "from 0 up"},
    {{"register", "--landmarks", "0"}, "above 0"},
    {{"register", "a", "b", "--plot", "a.jpg"}, "must end in .png"},
    {{"register", "a", "b", "--plot", "missing/a.png"}, "cannot create it"},
    {{"register", "a", "b", "--correspondences", "a.txt"}, "must end in .csv or .npy"},
    {{"register", "a.png", "b", "--plot", "a.png"}, "would replace the source"},
    {{"register", "a", "b", "--target-color=c.png", "--plot=c.png"}, "the target's colours"},
    {{"register", "--engine", "fast"}, "auto, compiler or interpreter"},
    {{"register", "--set", "limit"}, "such as limit=0.05"},
    {{"register", "--set", "=1"}, "not '=1'"},
    {{"register", "--set", "limit=0,05"}, "not 'limit=0,05'"},
    {{"register", "--set=limit=inf"}, "not 'limit=inf'"},
    {{"register", "a", "b", "--residual=c", "--transform=c"}, "would replace the residual"},
    {{"register", "a", "b", "--residual=missing"}, "missing: cannot open it"},
    {{"codegen", "a"}, "codegen needs --target"},
    {{"codegen", "a", "--target=rust"}, "c, simd, opencl or cuda"},
    {{"codegen", "a", "--target=c", "-o", "a"}, "would replace the residual"},
    {{"knn", "-k", "0"}, "above 0"},
    {{"knn", "--radius", "-1"}, "not '-1'"},
    {{"knn", "--path", "fast"}, "auto, tree, direct or dot"},
    {{"match", "a", "b"}, "match needs --norm"},
    {{"match", "--norm", "cosine"}, "l2, l1 or hamming"},
    {{"match", "-k", "65"}, "from 1 to 64"},
    {{"match", "--ratio", "0"}, "above 0 and up to 1"},
    {{"match", "--ratio", "1.01"}, "above 0 and up to 1"},
    {{"match", "a", "b", "--norm=l2", "-k=2", "--cross-check"}, "--cross-check keeps only"},
    {{"match", "a", "b", "--norm=l2", "-k=3", "--ratio=0.8"}, "--ratio keeps only"},
    {{"devices", "--devices", "cpu,"}, "cpu, opencl and cuda"},
    {{"info", "--", "--json"}, "--json: cannot open it"},
};

START_TEST(mistakes_are_named)
{
    const struct run *run = run_program(NULL, mistakes[_i].words);
    assert_status(run, 2);
    assert_contains(run->errors, mistakes[_i].message);
    ck_assert_str_eq(run->output, "");
}
END_TEST

START_TEST(a_failed_write_to_standard_output_is_a_failure)
{
    const struct run *run = run_program("/dev/full", (const char *const[]){"--version", NULL});
    assert_status(run, 3);
    assert_contains(run->errors, "cannot write to standard output");
}
END_TEST

START_TEST(info_describes_a_cloud)
{
    const char *path =
        save_text("a.csv", "x,y,z,r,g,b\n"
                           "500000.1,2,3,0,0,0\nnan,0,0,0,0,0\n500000.1,4,-5,0,0,0\n");
    const struct run *run = RUN("--json", "info", path);
    assert_status(run, 0);
    ck_assert_double_eq(number_at(run, "points"), 3);
    ck_assert_double_eq(number_at(run, "finite_points"), 2);
    ck_assert_double_eq(number_at(run, "centroid.0"), 500000.1);
    ck_assert_double_eq(number_at(run, "centroid.2"), -1);
    ck_assert_double_eq(number_at(run, "minimum.2"), -5);
    ck_assert_double_eq(number_at(run, "maximum.1"), 4);
    ck_assert(json_is_true(member(run, "has_color")));
    ck_assert(json_is_false(member(run, "has_normals")));
    ck_assert_str_eq(text_at(run, "fields.5"), "b");

    run = RUN("info", path);
    assert_status(run, 0);
    assert_contains(run->output, "3 (2 finite)");
    assert_contains(run->output, "500000.1 3 -1");
    assert_contains(run->output, "x, y, z, r, g, b");
}
END_TEST

START_TEST(odd_names_and_numbers_give_valid_json)
{
    const char *path = save_text("caf\xE9.xyz", "x y z H\xF6he H\xC3\xB6he\ninf 0 0 1 1\n");
    const struct run *run = RUN("info", path, "--json");
    assert_status(run, 0);
    assert_contains(text_at(run, "file"), "caf\xC3\xA9.xyz");
    ck_assert_str_eq(text_at(run, "fields.3"), "H\xC3\xB6he");
    ck_assert_str_eq(text_at(run, "fields.4"), "H\xC3\xB6he");
    ck_assert(json_is_null(member(run, "centroid")));
}
END_TEST

START_TEST(a_malformed_file_is_bad_input)
{
    const struct run *run = RUN("info", save_text("a.xyz", "1,500 2,500 3,500\n"), "--json");
    assert_status(run, 2);
    assert_contains(run->errors, "a.xyz: line 1:");
    ck_assert_str_eq(run->output, "");
}
END_TEST

START_TEST(devices_start_with_the_cpu)
{
    setenv("POINTCELL_ISA", "generic", 1);
    const struct run *run = RUN("devices", "--json");
    assert_status(run, 0);
    ck_assert_str_eq(text_at(run, "devices.0.kind"), "cpu");
    ck_assert_str_eq(text_at(run, "devices.0.isa"), "generic");
    ck_assert_double_ge(number_at(run, "devices.0.threads"), 1);

    run = RUN("devices", "--devices", "cpu");
    assert_status(run, 0);
    assert_contains(run->output, "generic");
    ck_assert_ptr_null(strstr(run->output, "opencl"));
}
END_TEST

START_TEST(a_missing_device_is_a_failure)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const char *path = save_text("a.xyz", "1 2 3\n");
    assert_contains(RUN("devices")->output, "missing cuda: ");
    assert_contains(text_at(RUN("devices", "--json"), "missing.cuda"), "CUDA");
    assert_status(RUN("devices", "--devices", "cpu,cuda"), 3);
    assert_status(RUN("register", path, path, "--devices=cuda"), 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("usage");
    TCase *tests = add_case(suite, "usage");
    tcase_add_test(tests, help_and_version_are_printed);
    tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_failed_write_to_standard_output_is_a_failure);
    tcase_add_test(tests, info_describes_a_cloud);
    tcase_add_test(tests, odd_names_and_numbers_give_valid_json);
    tcase_add_test(tests, a_malformed_file_is_bad_input);
    tcase_add_test(tests, devices_start_with_the_cpu);
    tcase_add_test(tests, a_missing_device_is_a_failure);
    return suite;
}
