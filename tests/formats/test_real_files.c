/* Files that other programs wrote, from $POINTCELL_DATA. */
#include "support/view.h"
#include "tests/formats/samples.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>

/* The columns of formats/expected.tsv after the file's name. */
enum { POINTS, FINITE_POINTS, CENTROID, HAS_COLOR = CENTROID + 3, HAS_NORMALS, FACTS };

static void measure(const pcell_cloud *cloud, double facts[FACTS])
{
    const pcell_points points = pcell_cloud_points(cloud);
    double sums[3] = {0, 0, 0};
    facts[POINTS] = (double)points.count;
    facts[FINITE_POINTS] = 0;
    for (size_t row = 0; row < points.count; row++) {
        double point[3];
        view_read(points, row, point);
        if (!isfinite(point[0] + point[1] + point[2]))
            continue;
        facts[FINITE_POINTS]++;
        for (size_t axis = 0; axis < 3; axis++)
            sums[axis] += point[axis];
    }
    for (size_t axis = 0; axis < 3; axis++)
        facts[CENTROID + axis] = sums[axis] / facts[FINITE_POINTS];
    facts[HAS_COLOR] = pcell_cloud_has_color(cloud);
    facts[HAS_NORMALS] = pcell_cloud_normals(cloud).count > 0;
}

static void assert_facts(const pcell_cloud *cloud, const char *name, char *expected_text)
{
    double facts[FACTS];
    measure(cloud, facts);
    for (size_t i = 0; i < FACTS; i++) {
        const double expected = strtod(expected_text, &expected_text);
        ck_assert_msg(fabs(facts[i] - expected) <= 1e-12 * fmax(1, fabs(expected)),
                      "%s: column %zu is %.17g, not %.17g", name, i + 2, facts[i], expected);
    }
}

static void check_row(char *row)
{
    const char *name = strsep(&row, "\t");
    ck_assert_ptr_nonnull(row);
    char relative[256];
    snprintf(relative, sizeof relative, "formats/%s", name);
    pcell_cloud *cloud = read_cloud(data_path(relative));
    assert_facts(cloud, name, row);
    cloud = through_ply(cloud);
    assert_facts(cloud, name, row);
    pcell_cloud_free(cloud);
}

START_TEST(each_format_gives_its_expected_row)
{
    const char *path = data_path("formats/expected.tsv");
    if (!path)
        return;
    char *table = load_file(path, NULL);
    size_t rows = 0;
    strtok(table, "\n");
    for (char *row = strtok(NULL, "\n"); row; row = strtok(NULL, "\n"), rows++)
        check_row(row);
    ck_assert_uint_gt(rows, 0);
    free(table);
}
END_TEST

static void check_registration_file(const char *path)
{
    if (strstr(path, "/truth.txt") || strstr(path, "/init.txt")) {
        pcell_transform transform;
        assert_ok(pcell_transform_read(path, &transform));
        ck_assert_double_eq(transform.m[3][3], 1);
        return;
    }
    pcell_cloud *cloud = read_cloud(path);
    double facts[FACTS];
    measure(cloud, facts);
    ck_assert_double_gt(facts[FINITE_POINTS], 1000);
    pcell_cloud_free(cloud);
}

START_TEST(each_registration_file_is_read)
{
    const char *pattern = data_path("registration/*/*");
    if (!pattern)
        return;
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_registration_file(found.gl_pathv[i]);
    globfree(&found);
}
END_TEST

START_TEST(numpy_files_hold_the_points_of_their_cloud)
{
    const char *ply = data_path("formats/open3d_binary.ply");
    if (!ply)
        return;
    pcell_array *points = read_array(ply);
    const pcell_vectors expected = pcell_array_vectors(points);
    ck_assert_int_eq(expected.type, PCELL_FLOAT64);
    assert_array(data_path("formats/numpy_f32.npy"), PCELL_FLOAT32, 976, 3, expected.data);
    assert_array(data_path("formats/numpy_f64_fortran.npy"), PCELL_FLOAT64, 976, 3, expected.data);
    pcell_array_free(points);
}
END_TEST

static const char *const arrays[] = {
    "descriptors/fpfh/source.npy",        "descriptors/graf/img1_orb.npy",
    "descriptors/graf/knn2_1to2_orb.npy", "descriptors/sift10k/base.bvecs",
    "descriptors/sift10k/query.fvecs",    "descriptors/sift10k/groundtruth.ivecs"};

START_TEST(arrays_are_written_back_byte_for_byte)
{
    const char *path = data_path(arrays[_i]);
    if (!path)
        return;
    const char *copy_path = scratch_path(strrchr(path, '/') + 1);
    pcell_array *array = read_array(path);
    assert_ok(pcell_array_write(copy_path, pcell_array_vectors(array)));
    pcell_array_free(array);

    size_t length = 0;
    size_t copy_length = 0;
    char *original = load_file(path, &length);
    char *copy = load_file(copy_path, &copy_length);
    ck_assert(length == copy_length && memcmp(original, copy, length) == 0);
    free(original);
    free(copy);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("real files");
    TCase *tests = add_case(suite, "real files");
    tcase_add_test(tests, each_format_gives_its_expected_row);
    tcase_add_test(tests, each_registration_file_is_read);
    tcase_add_test(tests, numpy_files_hold_the_points_of_their_cloud);
    tcase_add_loop_test(tests, arrays_are_written_back_byte_for_byte, 0, COUNT_OF(arrays));
    return suite;
}
