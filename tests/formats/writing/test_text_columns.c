/* Names, codes and long integers, from a spreadsheet to each format. */
#include "tests/formats/writing/written.h"

#include <unistd.h>

static const char survey[] = "Point;Northing;Easting;Elevation;Code\n"
                             "007;2,5;1,5;3;-A12\n"
                             "CP1;5;4;6;\"B\xC3\xB6schung; 2\"\" \xE2\x82\xAC\xF0\x9F\x8C\xB3\"\n"
                             "9;8;7;9;\n";
static const char survey_as_csv[] =
    "x,y,z,Point,Code\n"
    "1.5,2.5,3,007,-A12\n"
    "4,5,6,CP1,\"B\xC3\xB6schung; 2\"\" \xE2\x82\xAC\xF0\x9F\x8C\xB3\"\n"
    "7,8,9,9,\n";

static const char *as_csv(pcell_cloud *cloud)
{
    const struct written *file = write_as("final.csv", cloud, PLAINLY);
    ck_assert_str_eq(file->report.left_out, "");
    return file->content;
}

static const char *const holders[] = {"b.csv", "b.tsv", "b.txt", "b.xyz", "b.npy"};
enum { TEXT_HOLDERS = 4 }; /* All but the last. */

START_TEST(text_comes_back_from_each_format_that_holds_it)
{
    pcell_cloud *cloud = cloud_of("a.csv", survey);
    assert_fields(cloud, "Point y x z Code");
    ck_assert_str_eq(pcell_cloud_left_out(cloud), "");
    const struct written *file = write_as(holders[_i], cloud, PLAINLY);
    ck_assert_str_eq(file->report.left_out, "");
    cloud = read_cloud(file->path);
    ck_assert_str_eq(as_csv(cloud), survey_as_csv);
}
END_TEST

static const char *const notes[] = {
    "#12",
    "# 12",
    "1,5",
    "1,234",
    "1,2,3,4",
    "1,2,3,4,5,6,7,8,9",
    "1;2;3;4;5;6;7",
    "1|2|3|4|5|6|7",
    "1 2 3 4 5 6 7",
    "1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5",
    "1\t2\t3\t4\t5\t6\t7",
};

START_TEST(a_note_does_not_change_how_our_own_files_are_cut)
{
    const char *note = notes[_i / COUNT_OF(holders)];
    struct sample sample = {0};
    put_text(&sample, "x,y,z,gap,note,last\n1.5,2,3,,\"%s\",7\n4,5,6,a,\"%s\",8\n", note, note);
    pcell_cloud *cloud = read_cloud(save_sample("a.csv", &sample));
    cloud = read_cloud(write_as(holders[_i % COUNT_OF(holders)], cloud, PLAINLY)->path);
    ck_assert_str_eq(as_csv(cloud), sample.bytes);
}
END_TEST

START_TEST(a_tab_in_a_note_does_not_make_tabs_the_separator)
{
    ck_assert_str_eq(as_csv(cloud_of("a.xyz", "# x y z code note\n1 2 3 a \"b\tc\"\n")),
                     "x,y,z,code,note\n1,2,3,a,\"b\tc\"\n");
}
END_TEST

static const char *const hashed_names[] = {
    "name,x,y,z\n#12,1,2,3\n",
    "x y z name\n1 2 3 #12\n",
    "x\ty\tz\tname\n1\t2\t3\t#12\n",
};

START_TEST(a_name_keeps_its_hash)
{
    ck_assert_str_eq(as_csv(cloud_of("a.txt", hashed_names[_i])), "x,y,z,name\n1,2,3,\"#12\"\n");
}
END_TEST

START_TEST(backticks_in_a_row_are_no_code_fence)
{
    pcell_cloud *cloud = cloud_of("a.csv", "```csv\nname,x,y,z,path,note\n```a,1,2,3,b/3```,c\n"
                                           "d,4,5,6,e/f,7```\n```\n");
    ck_assert_str_eq(as_csv(cloud),
                     "x,y,z,name,path,note\n1,2,3,```a,b/3```,c\n4,5,6,d,e/f,7```\n");
}
END_TEST

static const char *const others[] = {"b.ply", "b.pcd", "b.las", "b.pts"};

START_TEST(the_other_formats_report_it)
{
    const struct written *file = write_as(others[_i], cloud_of("a.csv", survey), PLAINLY);
    ck_assert_str_eq(file->report.left_out, "the text in 'Point', the text in 'Code'");
}
END_TEST

START_TEST(a_check_gives_the_report_and_leaves_the_file_alone)
{
    pcell_cloud *cloud = cloud_of("a.csv", survey);
    const char *path = scratch_path(others[_i]);
    pcell_write_report report;
    pcell_write_report_init(&report);
    assert_ok(pcell_cloud_write_check(path, cloud, NULL, &report));
    ck_assert_str_eq(report.left_out, "the text in 'Point', the text in 'Code'");
    ck_assert_uint_eq(report.points, 3);
    ck_assert_int_ne(access(path, F_OK), 0);

    ck_assert_int_eq(pcell_cloud_write_check("b.e57", cloud, NULL, NULL), PCELL_ERROR_ARGUMENT);
    assert_has(pcell_last_error(), "b.e57: a cloud is written only as");
    ck_assert_int_eq(pcell_cloud_write_check(path, NULL, NULL, NULL), PCELL_ERROR_ARGUMENT);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(chosen_rows_keep_their_own_text)
{
    const pcell_write_options last = {.rows = (size_t[]){2}, .row_count = 1};
    ck_assert_str_eq(write_as("b.txt", cloud_of("a.csv", survey), last)->content,
                     "# x y z Point Code\n7 8 9 9 \"\"\n");
}
END_TEST

static const struct {
    const char *cell;
    const char *written;
} cells[] = {
    {"+EP", "+EP"},
    {"=A1", "'=A1"},
    {"'=A1", "'=A1"},
    {"@SUM(A1)", "'@SUM(A1)"},
    {"-cmd|x!A1", "\"'-cmd|x!A1\""},
    {"+LINK(A1)", "'+LINK(A1)"},
    {"\"a;=B1\"", "\"a;'=B1\""},
    {"\"a\n=B1\"", "\"a\n'=B1\""},
    {"  old oak ", "\"old oak\""},
    {"Lot 5 #2", "\"Lot 5 #2\""},
    {"A1//B", "\"A1//B\""},
    {"2024/01/05", "2024/01/05"},
    {"B\xF6schung", "B\xF6schung"},
    {"9007199254740993", "9007199254740993"},
    {"123456789012345678901234", "123456789012345678901234"},
};

/* The first rows take the fast path, and the last cannot. */
START_TEST(a_value_changes_only_if_it_could_run)
{
    struct sample input = {0};
    struct sample expected = {0};
    put_text(&input, "x,y,z,code\n");
    put_text(&expected, "x,y,z,code\n");
    for (int row = 0; row < 3; row++) {
        put_text(&input, "1.5,2,3,%s\n", cells[_i].cell);
        put_text(&expected, "1.5,2,3,%s\n", cells[_i].written);
    }
    pcell_cloud *cloud = read_cloud(save_sample("a.csv", &input));
    ck_assert_str_eq(as_csv(cloud), expected.bytes);
}
END_TEST

START_TEST(between_blanks_the_last_text_may_be_several_words)
{
    pcell_cloud *cloud = cloud_of("a.txt", "x y z code\n1 2 3 old oak\n4 5 6\n7 8 9 kerb\n");
    ck_assert_str_eq(as_csv(cloud), "x,y,z,code\n1,2,3,\"old oak\"\n4,5,6,\n7,8,9,kerb\n");
}
END_TEST

static const char *const late_cells[] = {"CP1", "1000A", "1700000000123456789"};

START_TEST(numbers_before_a_late_label_are_kept)
{
    struct sample sample = {0};
    put_text(&sample, "x,y,z,id\n1,2,3,\n1,2,3,0.25\n1,2,3,9007199254740991\n");
    for (int row = 0; row < 500; row++)
        put_text(&sample, "1,2,3,%d\n", row);
    put_text(&sample, "1,2,3,%s\n1,2,3,7\n", late_cells[_i]);
    pcell_cloud *cloud = read_cloud(save_sample("a.csv", &sample));
    ck_assert_str_eq(as_csv(cloud), sample.bytes);
}
END_TEST

START_TEST(long_integers_are_numbers_with_every_digit)
{
    static const char times[] = "x,y,z,time,id\n"
                                "1,2,3,-5,18446744073709551615\n"
                                "1,2,3,1700000000123456789,9007199254740993\n"
                                "1,2,3,1700000000123456790,0\n";
    const struct written *file = write_as("b.npy", cloud_of("a.csv", times), PLAINLY);
    assert_has(file->content + 10, "('time', '<i8'), ('id', '<u8')");
    pcell_cloud *cloud = read_cloud(file->path);
    ck_assert_str_eq(as_csv(cloud), times);
}
END_TEST

START_TEST(numpy_gets_unicode_strings_unless_they_are_too_long)
{
    struct sample sample = {0};
    put_text(&sample, "x,y,z,code,essay\n1,2,3,h\xF6he,a%01100d\n", 0);
    const struct written *file =
        write_as("b.npy", read_cloud(save_sample("a.csv", &sample)), PLAINLY);
    assert_has(file->content + 10, "('code', '<U4'), ]");
    ck_assert_mem_eq(file->content + file->length - 16, "h\0\0\0\xF6\0\0\0h\0\0\0e\0\0\0", 16);
    ck_assert_str_eq(file->report.left_out, "the text in 'essay'");
}
END_TEST

/* One point at (1, 2, 3). Its three other fields take a byte each: 'A', 'B' and 'C'. */
static pcell_cloud *cloud_with_fields(const char *fields)
{
    struct sample header = {0};
    put_text(&header,
             "{'descr': [('x', '|u1'), ('y', '|u1'), ('z', '|u1'), %s], "
             "'fortran_order': False, 'shape': (1,)}\n",
             fields);
    struct sample file = {0};
    put_bytes(&file, "\x93NUMPY\1\0", 8);
    put_integer(&file, header.length, 2);
    put_text(&file, "%s\1\2\3ABC", header.bytes);
    return read_cloud(save_sample("a.npy", &file));
}

static const struct {
    const char *fields;
    const char *written;
} misleading_names[] = {
    {"('red', '|S1'), ('green', '|u1'), ('blue', '|u1')", "x,y,z,_red,green,blue\n1,2,3,A,66,67\n"},
    {"('NX', '|u1'), ('ny', '|u1'), ('nz[m]', '|S1')", "x,y,z,NX,ny,_nz[m]\n1,2,3,65,66,C\n"},
    {"('r', '|S1'), ('g', '|S1'), ('b', '|S1')", "x,y,z,_r,g,b\n1,2,3,A,B,C\n"},
    {"('r', '|S1'), ('g', '|S1'), ('h', '|S1')", "x,y,z,r,g,h\n1,2,3,A,B,C\n"},
    {"('x[0]', '|u1'), ('_x[0]', '|u1'), ('Z(m)', '|S1')",
     "x,y,z,_x[0]_7,_x[0],_Z(m)\n1,2,3,65,66,C\n"},
};

START_TEST(no_field_is_read_back_in_a_role_that_it_did_not_have)
{
    const int index = _i / TEXT_HOLDERS;
    pcell_cloud *cloud = cloud_with_fields(misleading_names[index].fields);
    cloud = read_cloud(write_as(holders[_i % TEXT_HOLDERS], cloud, PLAINLY)->path);
    ck_assert_str_eq(as_csv(cloud), misleading_names[index].written);
}
END_TEST

START_TEST(a_name_of_blanks_or_in_brackets_still_names_its_column)
{
    static const char fields[] = "('(a)', '|u1'), ('[b]', '|u1'), (' ', '|u1')";
    pcell_cloud *cloud = read_cloud(write_as("b.xyz", cloud_with_fields(fields), PLAINLY)->path);
    assert_fields(cloud, "x y z _(a) _[b] _");
    pcell_cloud_free(cloud);
    cloud = read_cloud(write_as("b.csv", cloud_with_fields(fields), PLAINLY)->path);
    assert_fields(cloud, "x y z (a) [b] _");
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text columns");
    TCase *tests = add_case(suite, "text columns");
    tcase_add_loop_test(tests, text_comes_back_from_each_format_that_holds_it, 0,
                        COUNT_OF(holders));
    tcase_add_test(tests, a_tab_in_a_note_does_not_make_tabs_the_separator);
    tcase_add_loop_test(tests, a_note_does_not_change_how_our_own_files_are_cut, 0,
                        COUNT_OF(notes) * COUNT_OF(holders));
    tcase_add_loop_test(tests, a_name_keeps_its_hash, 0, COUNT_OF(hashed_names));
    tcase_add_test(tests, backticks_in_a_row_are_no_code_fence);
    tcase_add_loop_test(tests, the_other_formats_report_it, 0, COUNT_OF(others));
    tcase_add_loop_test(tests, a_check_gives_the_report_and_leaves_the_file_alone, 0,
                        COUNT_OF(others));
    tcase_add_test(tests, chosen_rows_keep_their_own_text);
    tcase_add_loop_test(tests, a_value_changes_only_if_it_could_run, 0, COUNT_OF(cells));
    tcase_add_test(tests, between_blanks_the_last_text_may_be_several_words);
    tcase_add_loop_test(tests, numbers_before_a_late_label_are_kept, 0, COUNT_OF(late_cells));
    tcase_add_test(tests, long_integers_are_numbers_with_every_digit);
    tcase_add_test(tests, numpy_gets_unicode_strings_unless_they_are_too_long);
    tcase_add_loop_test(tests, no_field_is_read_back_in_a_role_that_it_did_not_have, 0,
                        COUNT_OF(misleading_names) * TEXT_HOLDERS);
    tcase_add_test(tests, a_name_of_blanks_or_in_brackets_still_names_its_column);
    return suite;
}
