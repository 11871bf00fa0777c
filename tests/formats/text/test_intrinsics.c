/* Files that describe a depth camera. */
#include "tests/formats/samples.h"

/* Each has fx 520.5, fy 521, cx 325.25 and cy 249. */
static const struct {
    const char *text;
    double units;
} accepted[] = {
    {"# fx fy cx cy depth_units_per_metre\n520.5 521 325.25 249 5000\n", 5000},
    {"520.5 521 325.25 249", 1000},
    {"520,5 521 325,25 249 5000\n", 5000},
    {"camera,fx,fy,cx,cy,note\nleft,520.5,521,325.25,249,checked\n", 1000},
    {"Camera 1\n520.5 521 325.25 249\n", 1000},
    {"sep=;\nCamera;;;\n;;;\nFY [px];FX [px];CX [px];CY [px]\n521;520,5;325,25;249\n", 1000},
    {"# fx fy cx cy depth_units_per_metre\n520.5 521 325.25 249\n", 1000},
    {"# The camera's fx cx fy cy\n520.5 325.25 521 249\n", 1000},
    {"Depth scale,cy,cx,fy,fx\n5000,249,325.25,521,520.5\n", 5000},
    {"\xEF\xBB\xBF"
     "fx,fy,cx,cy,scale\r\n520.5, 521, 325.25, 249, 1\r\n,,,,\r\n",
     1},
    {"520.5;521;325.25;249;5e3 # from the calibration\n", 5000},
    {"520.5 # fx\n521 # fy\n325.25 # cx\n249 # cy\n5000\n", 5000},
    {"# fx 0 cx, 0 fy cy, 0 0 1\n520.5 0 325.25\n0 521 249\n0 0 1\n", 1000},
    {"520.5\t0\t325.25\n0\t521\t249\n0\t0\t1\n\n5000\n", 5000},
    {"```\n520.5 521 325.25 249\n```\n", 1000},
    {"520.5,0,325.25,0,521,249,0,0,1\n", 1000},
    {"520.5 0 0\n0 521 0\n325.25 249 1\n", 1000},
    {"520.5 0 325.25 0\n0 521 249 0\n0 0 1 0\n0 0 0 1\n", 1000},
};

START_TEST(every_form_gives_the_same_camera)
{
    pcell_intrinsics camera;
    pcell_intrinsics_init(&camera);
    assert_ok(pcell_intrinsics_read(save_text("camera.txt", accepted[_i].text), &camera));
    ck_assert(camera.fx == 520.5 && camera.fy == 521 && camera.cx == 325.25 && camera.cy == 249);
    ck_assert_double_eq(camera.depth_units_per_metre, accepted[_i].units);
}
END_TEST

static const struct refusal refusals[] = {
    {"", "it holds 0 numbers"},
    {"525 319.5 239.5\n", "it holds 3 numbers"},
    {"640 480 525 525 319.5 239.5\n", "it holds 6 numbers"},
    {"525 319.5\n525 239.5\n", "2 on the first line"},
    {"525 525 319.5 239.5\n525 525 319.5 239.5\n", "it holds 8 numbers"},
    {"1 2 3 4 5 6 7 8 9\n1 2 3 4 5 6 7 8 9\n", "too many numbers"},
    {"520,125 521 325,125 249\n", "line 1: '520,125' may have a decimal comma"},
    {"525,5\n525\n319,5\n239,5\n", "line 3: expected 2 values"},
    {"fx,fy,cx,cy,scale\n525,525,319.5,239.5,\n", "names five numbers"},
    {"# width fx fy cx cy\n640 525 525 319.5 239.5\n", "does not name one of the five"},
    {"525 525 319.5 239.5\nCamera 1\n", "line 2: 'Camera' is not a number"},
    {"525 525 319.5 239.5 0.001\n", "metres per unit"},
    {"525 525 319.5 239.5 0\n", "above 0"},
    {"0 525 319.5 239.5\n", "focal lengths"},
    {"525 525 nan 239.5\n", "line 1: 'nan' is not finite"},
    {"525,,319.5,239.5\n", "line 1: a number is missing in '525,,319.5,239.5'"},
    {"525 2 319.5\n0 525 239.5\n0 0 1\n", "in place of the zeros"},
};

START_TEST(what_is_unclear_is_refused)
{
    pcell_intrinsics camera;
    pcell_intrinsics_init(&camera);
    const char *path = save_text("camera.txt", refusals[_i].text);
    assert_error(pcell_intrinsics_read(path, &camera), PCELL_ERROR_FILE, refusals[_i].words);
    ck_assert_ptr_nonnull(strstr(pcell_last_error(), path));
    ck_assert_double_eq(camera.fx, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("intrinsics");
    TCase *tests = add_case(suite, "intrinsics");
    tcase_add_loop_test(tests, every_form_gives_the_same_camera, 0, COUNT_OF(accepted));
    tcase_add_loop_test(tests, what_is_unclear_is_refused, 0, COUNT_OF(refusals));
    return suite;
}
