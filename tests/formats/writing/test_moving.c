/* Moving a cloud, and choosing its rows, as it is written. */
#include "formats/records.h"
#include "support/view.h"
#include "tests/formats/writing/written.h"

#include <pointcell/progress.h>

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { MANY_POINTS = 60000 };

static pcell_cloud *moved(pcell_cloud *cloud, pcell_transform transform)
{
    return read_cloud(
        write_as("a.ply", cloud, (pcell_write_options){.transform = &transform})->path);
}

static pcell_transform shift_along_x(double distance)
{
    pcell_transform shift = pcell_identity();
    shift.m[0][3] = distance;
    return shift;
}

static const struct {
    pcell_transform transform;
    double normal[3]; /* What becomes of (0.6, 0.8, 0). */
} maps[] = {
    {{{{0, -1, 0, 5}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, {-0.8, 0.6, 0}},
    {{{{1000, 0, 0, 0}, {0, 1000, 0, 0}, {0, 0, 1000, 0}, {0, 0, 0, 1}}}, {0.6, 0.8, 0}},
    {{{{3, 0, 0, 0}, {0, 4, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, {M_SQRT1_2, M_SQRT1_2, 0}},
    {{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, {-0.6, 0.8, 0}},
    {{{{3, 4, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, {1, 0, 0}},
};

START_TEST(normals_stay_unit_and_square_to_their_surface)
{
    pcell_cloud *cloud = moved(cloud_of("a.csv", "x,y,z,nx,ny,nz\n1,2,3,0.6,0.8,0\n1,2,3,0,0,0\n"),
                               maps[_i].transform);
    double normal[3];
    view_read(pcell_cloud_normals(cloud), 0, normal);
    for (size_t axis = 0; axis < 3; axis++)
        ck_assert_double_eq_tol(normal[axis], maps[_i].normal[axis], 1e-15);
    assert_row(pcell_cloud_normals(cloud), 1, 0, 0, 0);
    pcell_cloud_free(cloud);
}
END_TEST

/* A line of 100 m that starts at x = `start`, after one stray point. */
static pcell_cloud *float_line(float start, float stray, size_t count)
{
    float(*rows)[3] = calloc(count, sizeof *rows);
    ck_assert_ptr_nonnull(rows);
    rows[0][0] = stray;
    for (size_t i = 1; i < count; i++)
        rows[i][0] = start + 100 * (float)i / (float)count;
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(pcell_points_f32(rows[0], count), &cloud));
    free(rows);
    return cloud;
}

static const struct {
    float start;
    float stray;
    double shift;
    pcell_type type;
} precisions[] = {
    {0, 1, 10, PCELL_FLOAT32},        {0, 1, 500000, PCELL_FLOAT64},
    {0, 1e9F, 500000, PCELL_FLOAT64}, {0, NAN, 500000, PCELL_FLOAT64},
    {500000, 0, 0.01, PCELL_FLOAT64}, {500000, 0, -500000, PCELL_FLOAT32},
    {500000, 0, 0, PCELL_FLOAT32},
};

START_TEST(float_stays_float_only_where_that_is_harmless)
{
    pcell_cloud *cloud = moved(float_line(precisions[_i].start, precisions[_i].stray, 100),
                               shift_along_x(precisions[_i].shift));
    ck_assert_int_eq(pcell_cloud_points(cloud).type, precisions[_i].type);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(text_rounds_floats_only_where_that_is_harmless)
{
    assert_has(write_as("a.xyz", float_line(0.1F, 0, 4), PLAINLY)->content, "\n25.1 0 0\n");
    assert_has(write_as("a.xyz", float_line(500000.03F, 0, 4), PLAINLY)->content,
               "\n500025.03125 0 0\n");
}
END_TEST

START_TEST(the_callers_rounding_mode_does_not_count)
{
    const pcell_transform shift = shift_along_x(0.1);
    pcell_cloud *cloud = cloud_of("a.xyz", "0.7 0 0\n");
    fesetround(FE_UPWARD);
    const struct written *file =
        write_as("b.xyz", cloud, (pcell_write_options){.transform = &shift});
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    ck_assert_str_eq(file->content, "0.7999999999999999 0 0\n");
}
END_TEST

static pcell_cloud *numbered_cloud(void)
{
    const char *path = scratch_path("numbered.csv");
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs("x,y,z,time\n", file);
    for (int row = 0; row < MANY_POINTS; row++)
        fprintf(file, "%d,0,0,%d.5\n", row, row);
    fclose(file);
    return read_cloud(path);
}

/* Its times are left in the file a.npy, which the test then replaces. */
static pcell_cloud *streamed_cloud(void)
{
    const char *path = write_as("a.npy", numbered_cloud(), PLAINLY)->path;
    records_streaming_bytes = 1;
    pcell_cloud *cloud = read_cloud(path);
    records_streaming_bytes = UINT64_MAX;
    ck_assert_uint_gt(cloud->streamed_bytes, 0);
    return cloud;
}

START_TEST(chosen_rows_keep_their_attributes)
{
    static size_t rows[MANY_POINTS];
    size_t count = 0;
    for (size_t row = 1; row < MANY_POINTS; row += row < MANY_POINTS / 2 ? 2 : 9973)
        rows[count++] = row;
    const struct written *file = write_as("a.npy", _i ? streamed_cloud() : numbered_cloud(),
                                          (pcell_write_options){.rows = rows, .row_count = count});
    ck_assert_uint_eq(file->report.points, count);

    pcell_cloud *cloud = read_cloud(file->path);
    ck_assert_uint_eq(pcell_cloud_points(cloud).count, count);
    for (size_t i = 0; i < count; i++) {
        assert_row(pcell_cloud_points(cloud), i, (double)rows[i], 0, 0);
        ck_assert_double_eq(field_value(cloud, i, "time"), (double)rows[i] + 0.5);
    }
    pcell_cloud_free(cloud);
}
END_TEST

static void assert_options_refused(pcell_write_options options, const char *words)
{
    pcell_cloud *cloud = float_line(0, 0, 3);
    options.size = sizeof options;
    assert_error(pcell_cloud_write(scratch_path("a.ply"), cloud, &options, NULL),
                 PCELL_ERROR_ARGUMENT, words);
    ck_assert_int_ne(access(scratch_path("a.ply"), F_OK), 0);
    pcell_cloud_free(cloud);
}

START_TEST(bad_options_are_refused)
{
    pcell_transform transposed = pcell_identity();
    transposed.m[3][0] = 5;
    const pcell_transform endless = shift_along_x(INFINITY);
    assert_options_refused((pcell_write_options){.transform = &transposed}, "transpose");
    assert_options_refused((pcell_write_options){.transform = &endless}, "not finite");
    assert_options_refused((pcell_write_options){.rows = (size_t[]){1, 1}, .row_count = 2},
                           "must ascend");
    assert_options_refused((pcell_write_options){.rows = (size_t[]){3}, .row_count = 1},
                           "has only 3");
    assert_options_refused((pcell_write_options){.row_count = 1}, "NULL");
    assert_options_refused((pcell_write_options){.format = "obj"}, "written only as");
}
END_TEST

static bool cancel_halfway(void *context, const char *activity, double share)
{
    (void)context;
    ck_assert_str_eq(activity, "writing");
    return share < 0.5;
}

START_TEST(a_cancelled_write_leaves_no_file)
{
    pcell_cloud *cloud = float_line(0, 0, MANY_POINTS);
    pcell_progress_watch(cancel_halfway, NULL);
    assert_error(pcell_cloud_write(scratch_path("a.pcd"), cloud, NULL, NULL), PCELL_CANCELLED,
                 "writing");
    ck_assert_int_ne(access(scratch_path("a.pcd"), F_OK), 0);
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("moving");
    TCase *tests = add_case(suite, "moving");
    tcase_add_loop_test(tests, normals_stay_unit_and_square_to_their_surface, 0, COUNT_OF(maps));
    tcase_add_loop_test(tests, float_stays_float_only_where_that_is_harmless, 0,
                        COUNT_OF(precisions));
    tcase_add_test(tests, text_rounds_floats_only_where_that_is_harmless);
    tcase_add_test(tests, the_callers_rounding_mode_does_not_count);
    tcase_add_loop_test(tests, chosen_rows_keep_their_attributes, 0, 2);
    tcase_add_test(tests, bad_options_are_refused);
    tcase_add_test(tests, a_cancelled_write_leaves_no_file);
    return suite;
}
