/* Reading the vertices of OBJ files. */
#include "tests/formats/samples.h"

#include <math.h>

#define TRIANGLE "v 1 2 3\nv 4 5 6\nv 7 8 9\n"

static const struct {
    const char *text;
    const char *fields;
    const char *left_out;
} meshes[] = {
    {TRIANGLE, "x y z", ""},
    {"# a part\r\nmtllib a.mtl\r\no part\r\nv\t1 2 3 1.0\r\n v 4 5 6 # last\r\n", "x y z", ""},
    {"v 1 2 3 0.5\nv 4 5 6 2\n", "x y z", "2 weights or alphas"},
    {"v 1 2 3 1 0 0\nv 4 5 6 0 0.5 0 1\n", "x y z red green blue", ""},
    {"v 1 2 3 1 0 0\nv 4 5 6\n", "x y z", "1 vertex's colour"},
    {"vn 0 0 1\nv 1 2 3\nvn 0 1 0\nv 4 5 6\n", "x y z nx ny nz", ""},
    {TRIANGLE "vn 0 0 1\nf 1 2 3\n", "x y z", "1 face, 1 normal of no vertex"},
    {TRIANGLE "vt 0 0\nf 1/1 2/1 3/1\nl 1 2\n", "x y z", "1 face, 1 line, 1 texture coordinate"},
};

START_TEST(vertices_are_read_whatever_the_name_of_the_file)
{
    pcell_cloud *cloud = read_cloud(save_text(_i % 2 ? "a.OBJ" : "a.txt", meshes[_i / 2].text));
    ck_assert_str_eq(pcell_cloud_format(cloud), "OBJ");
    assert_row(pcell_cloud_points(cloud), 1, 4, 5, 6);
    assert_fields(cloud, meshes[_i / 2].fields);
    ck_assert_str_eq(pcell_cloud_left_out(cloud), meshes[_i / 2].left_out);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(faces_decide_which_normal_a_vertex_has)
{
    pcell_cloud *cloud = read_cloud(save_text("a.obj", TRIANGLE "vn 1 0 0\nvn 0 1 0\nvn 0 0 1\n"
                                                                "f 1//3 2//1 -1/1/-2\n"));
    assert_row(pcell_cloud_normals(cloud), 0, 0, 0, 1);
    assert_row(pcell_cloud_normals(cloud), 1, 1, 0, 0);
    assert_row(pcell_cloud_normals(cloud), 2, 0, 1, 0);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(a_backslash_continues_a_statement_but_not_a_path)
{
    pcell_cloud *cloud = read_cloud(
        save_text("a.obj", "mtllib C:\\parts\\\nv 1 2 3 # from C:\\\nv 4 \\\r\n5\\\n6\nv 7 8 9\n"
                           "vn 1 0 0\nvn 0 1 0\nf 1//1 2//1 \\\n 3//2 \\"));
    assert_row(pcell_cloud_points(cloud), 1, 4, 5, 6);
    assert_row(pcell_cloud_normals(cloud), 2, 0, 1, 0);
    pcell_cloud_free(cloud);
}
END_TEST

/* Under a leak checker, this also shows that recognising OBJ decodes nothing. */
START_TEST(utf16_is_read_by_its_extension)
{
    struct sample sample = {0};
    put_integer(&sample, 0xFEFF, 2);
    for (const char *letter = TRIANGLE; *letter; letter++)
        put_integer(&sample, (uint64_t)*letter, 2);
    pcell_cloud *cloud = read_cloud(save_sample("a.obj", &sample));
    assert_row(pcell_cloud_points(cloud), 2, 7, 8, 9);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(a_vertex_on_an_edge_has_the_mean_of_its_normals)
{
    pcell_cloud *cloud = read_cloud(save_text("a.obj", TRIANGLE "v 0 0 0\nvn 1 0 0\nvn 0 1 0\n"
                                                                "f 1//1 2//1 3//1\n"
                                                                "f 1//1 3//1 2//1\n"
                                                                "f 1//2 2//2 3//1\n"));
    assert_row(pcell_cloud_normals(cloud), 0, 1 / sqrt(2), 1 / sqrt(2), 0);
    assert_row(pcell_cloud_normals(cloud), 2, 1, 0, 0);
    assert_row(pcell_cloud_normals(cloud), 3, 0, 0, 0);
    pcell_cloud_free(cloud);
}
END_TEST

static const struct refusal refusals[] = {
    {"1 2 3\n", "it holds no vertices"},
    {"v 1 2 3\nv 4 5", "line 2: a vertex has x, y and z"},
    {"v 1,5 2,5 3,5\n", "line 1: '1,5' is not a number; it seems to use decimal commas"},
    {"vn 0 1\n", "line 1: expected 3 values but found 2"},
    {TRIANGLE "vn 0 0 1\nf 1//1 2//-2 3//1\n", "line 5: '2//-2' does not name"},
    {TRIANGLE "vn 0 0 1\nf 1//1 2//1 4//1\n", "a vertex or a normal that is not there"},
};

START_TEST(faults_are_named)
{
    assert_refused(save_text("a.obj", refusals[_i].text), refusals[_i].words);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("obj");
    TCase *tests = add_case(suite, "obj");
    tcase_add_loop_test(tests, vertices_are_read_whatever_the_name_of_the_file, 0,
                        2 * COUNT_OF(meshes));
    tcase_add_test(tests, faces_decide_which_normal_a_vertex_has);
    tcase_add_test(tests, a_backslash_continues_a_statement_but_not_a_path);
    tcase_add_test(tests, utf16_is_read_by_its_extension);
    tcase_add_test(tests, a_vertex_on_an_edge_has_the_mean_of_its_normals);
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT_OF(refusals));
    return suite;
}
