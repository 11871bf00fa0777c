/* One table, saved again in each ordinary way, must give the same cloud, array and transform. */
#include "tests/formats/samples.h"

#include <pointcell/graph.h>
#include <pointcell/progress.h>

#include <stdlib.h>

/* Enough rows to refill the input's buffer after its preview. */
enum { COLUMNS = 4, FEW_ROWS = 4, MANY_ROWS = 150000 };

enum text_encoding { UTF8, UTF8_WITH_MARK, UTF16_LITTLE, UTF16_BIG };

static const struct style {
    const char *separator;
    const char *line_end;
    const char *above;   /* The lines before the header. */
    const char *between; /* What follows every third row. */
    bool has_decimal_commas;
    bool is_quoted;
    enum text_encoding encoding;
} styles[] = {
    {" ", "\n", .encoding = UTF8},
    {",", "\n", .encoding = UTF8},
    {",", "\r\n", .encoding = UTF8_WITH_MARK},
    {",", "\r", .encoding = UTF8},
    {", ", "\n", .between = "\r"},
    {"   ", " \r\n", .between = "  \n# a note\n"},
    {"|", "\n", .above = "# Exported: 2024-06-18\n"},
    {",", ",\r\n", .above = "Yard report,,,,\r\n,,,,\r\n", .between = ",,,,\r\n"},
    {",", "\r\n", .is_quoted = true, .between = "\"\",\"\",\"\",\"\"\r\n"},
    {",", "\r\n", .is_quoted = true, .has_decimal_commas = true},
    {";", "\r\n", .above = "sep=;\r\n", .has_decimal_commas = true},
    {" ", "\n", .above = "Yard report\n\n", .has_decimal_commas = true},
    {" ", "\n", .is_quoted = true},
    {"\t", "\r\n", .has_decimal_commas = true, .encoding = UTF16_LITTLE},
    {"\t", "\n", .between = "\t\t\t\n", .encoding = UTF16_BIG},
};

static void put(FILE *file, const struct style *style, const char *text)
{
    for (; text && *text; text++) {
        if (style->encoding == UTF16_BIG)
            putc(0, file);
        putc(*text, file);
        if (style->encoding == UTF16_LITTLE)
            putc(0, file);
    }
}

static void put_cell(FILE *file, const struct style *style, size_t column, const char *text)
{
    put(file, style, style->is_quoted ? "\"" : "");
    put(file, style, text);
    put(file, style, style->is_quoted ? "\"" : "");
    put(file, style, column + 1 < COLUMNS ? style->separator : style->line_end);
}

static long thousandths_at(size_t row, size_t column)
{
    return (long)((row * COLUMNS + column) * 7654321 % 20000003) - 10000000;
}

static double value_at(size_t row, size_t column)
{
    return (double)thousandths_at(row, column) / 1000;
}

static void put_row(FILE *file, const struct style *style, size_t row)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        const long value = thousandths_at(row, column);
        char text[64];
        snprintf(text, sizeof text, "%s%ld%c%03ld", value < 0 ? "-" : "", labs(value) / 1000,
                 style->has_decimal_commas ? ',' : '.', labs(value) % 1000);
        put_cell(file, style, column, text);
    }
}

/* `names` may be NULL. */
static const char *save_table(const char *name, const struct style *style,
                              const char *const names[COLUMNS], size_t rows)
{
    static const char *const marks[] = {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fputs(marks[style->encoding], file);
    put(file, style, style->above);
    for (size_t column = 0; names && column < COLUMNS; column++)
        put_cell(file, style, column, names[column]);
    for (size_t row = 0; row < rows; row++) {
        put_row(file, style, row);
        if (row % 3 == 2)
            put(file, style, style->between);
    }
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static void assert_cloud(const char *path, size_t rows, const size_t columns_of_axes[3])
{
    pcell_cloud *cloud = read_cloud(path);
    const pcell_points points = pcell_cloud_points(cloud);
    ck_assert_str_eq(pcell_cloud_format(cloud), "XYZ text");
    ck_assert_str_eq(pcell_cloud_left_out(cloud), "");
    ck_assert_uint_eq(pcell_cloud_field_count(cloud), COLUMNS);
    ck_assert_uint_eq(points.count, rows);
    for (size_t i = 0; i < 3 * rows; i++) {
        const double *point = (const void *)((const char *)points.data + i / 3 * points.stride);
        if (point[i % 3] != value_at(i / 3, columns_of_axes[i % 3]))
            ck_abort_msg("row %zu has %.17g", i / 3, point[i % 3]);
    }
    pcell_cloud_free(cloud);
}

static void assert_every_reader_agrees(const struct style *style)
{
    static const char *const names[COLUMNS] = {"Z", "intensity", "X", "y"};
    assert_cloud(save_table("a.csv", style, names, FEW_ROWS), FEW_ROWS, (size_t[]){2, 3, 0});
    const char *path = save_table("no-extension", style, NULL, FEW_ROWS);
    assert_cloud(path, FEW_ROWS, (size_t[]){0, 1, 2});

    double values[FEW_ROWS * COLUMNS];
    pcell_transform transform;
    assert_ok(pcell_transform_read(path, &transform));
    for (size_t i = 0; i < FEW_ROWS * COLUMNS; i++) {
        values[i] = value_at(i / COLUMNS, i % COLUMNS);
        ck_assert_double_eq(transform.m[i / COLUMNS][i % COLUMNS], values[i]);
    }
    assert_array(path, PCELL_FLOAT64, FEW_ROWS, COLUMNS, values);

    pcell_intrinsics camera;
    pcell_intrinsics_init(&camera);
    assert_ok(pcell_intrinsics_read(save_table("camera.txt", style, NULL, 1), &camera));
    ck_assert_double_eq(camera.cy, values[3]);
}

START_TEST(every_reader_takes_every_style)
{
    assert_every_reader_agrees(&styles[_i]);
}
END_TEST

START_TEST(a_decimal_comma_locale_changes_nothing)
{
    if (!select_decimal_comma())
        return;
    for (int i = 0; i < COUNT_OF(styles); i++)
        assert_every_reader_agrees(&styles[i]);
}
END_TEST

START_TEST(long_files_keep_every_row)
{
    assert_cloud(save_table("a.xyz", &styles[_i], NULL, MANY_ROWS), MANY_ROWS, (size_t[]){0, 1, 2});
}
END_TEST

START_TEST(a_late_fault_has_the_right_line)
{
    const char *path = save_table("a.xyz", &styles[_i], NULL, MANY_ROWS);
    FILE *file = fopen(path, "ab");
    ck_assert_ptr_nonnull(file);
    fputs("The end\n", file);
    ck_assert_int_eq(fclose(file), 0);
    assert_refused(path, "line 150001: ");
}
END_TEST

static const char *save_utf16(const char *name, const char *text)
{
    const struct style style = {.above = text, .encoding = UTF16_LITTLE};
    return save_table(name, &style, NULL, 0);
}

START_TEST(other_text_may_be_utf16_too)
{
    pcell_cloud *cloud = read_cloud(save_utf16("a.pcd", "FIELDS x y z\r\nPOINTS 1\r\n"
                                                        "DATA ascii\r\n1 2 3\r\n"));
    assert_row(pcell_cloud_points(cloud), 0, 1, 2, 3);
    pcell_cloud_free(cloud);

    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_read(save_utf16("a.txt", "input a\r\nresidual a\r\n"), &graph));
    pcell_graph_free(graph);
}
END_TEST

static bool stop_halfway(void *latest_share, const char *activity, double share)
{
    ck_assert_str_eq(activity, "reading");
    ck_assert_double_ge(share, *(double *)latest_share);
    *(double *)latest_share = share;
    return share < 0.5;
}

START_TEST(reading_reports_its_progress_and_can_be_cancelled)
{
    const char *path = save_table("a.xyz", &styles[0], NULL, MANY_ROWS);
    double latest_share = 0;
    pcell_cloud *cloud = NULL;
    pcell_progress_watch(stop_halfway, &latest_share);
    assert_error(pcell_cloud_read(path, &cloud), PCELL_CANCELLED, "cancelled while reading");
    pcell_progress_watch(NULL, NULL);
    ck_assert_ptr_null(cloud);
    ck_assert_double_eq_tol(latest_share, 0.5, 0.1);
}
END_TEST

Suite *test_suite(void)
{
    enum { STYLES_WITH_A_ROW_ON_EACH_LINE = 4 };
    Suite *suite = suite_create("resaved");
    TCase *tests = add_case(suite, "resaved");
    tcase_add_loop_test(tests, every_reader_takes_every_style, 0, COUNT_OF(styles));
    tcase_add_test(tests, a_decimal_comma_locale_changes_nothing);
    tcase_add_loop_test(tests, long_files_keep_every_row, 0, COUNT_OF(styles));
    tcase_add_loop_test(tests, a_late_fault_has_the_right_line, 0, STYLES_WITH_A_ROW_ON_EACH_LINE);
    tcase_add_test(tests, other_text_may_be_utf16_too);
    tcase_add_test(tests, reading_reports_its_progress_and_can_be_cancelled);
    return suite;
}
