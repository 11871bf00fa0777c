/* pointcell codegen: the text that it gives, where that goes, and its refusals. */
#include "tests/cli/program.h"

#include <pointcell/compile.h>

#include <stdlib.h>
#include <unistd.h>

static const char *const targets[] = {
    [PCELL_LANGUAGE_C] = "c",
    [PCELL_LANGUAGE_SIMD] = "simd",
    [PCELL_LANGUAGE_OPENCL] = "opencl",
    [PCELL_LANGUAGE_CUDA] = "cuda",
};

static void assert_library_text(const char *text, const char *path, pcell_language language,
                                const char *name)
{
    pcell_graph *graph = NULL;
    char *expected = NULL;
    assert_ok(pcell_graph_read(path, &graph));
    assert_ok(pcell_graph_emit(graph, language, name, &expected));
    ck_assert_msg(strcmp(text, expected) == 0, "the text is not the library's:\n%.2000s", text);
    pcell_text_free(expected);
    pcell_graph_free(graph);
}

START_TEST(each_target_prints_the_text_of_its_language)
{
    const char *const paths[] = {example_path("snavely.residual"), example_path("huber.residual")};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        const struct run *run = RUN("codegen", paths[i], "--target", targets[_i]);
        assert_status(run, 0);
        ck_assert_str_eq(run->errors, "");
        assert_library_text(run->output, paths[i], (pcell_language)_i, NULL);
    }
}
END_TEST

START_TEST(a_file_takes_the_text_in_place_of_the_output)
{
    const char *residual = example_path("snavely.residual");
    const char *path = scratch_path("reproject.c");
    const struct run *run = RUN("codegen", residual, "--target=c", "--name=reproject", "-o", path);
    assert_status(run, 0);
    ck_assert_str_eq(run->output, "");
    char *text = load_file(path, NULL);
    assert_contains(text, "reproject(");
    assert_library_text(text, residual, PCELL_LANGUAGE_C, "reproject");
    free(text);
}
END_TEST

START_TEST(json_holds_the_text)
{
    const char *residual = example_path("snavely.residual");
    const struct run *run = RUN("codegen", residual, "--target=simd", "--json");
    assert_status(run, 0);
    ck_assert_str_eq(text_at(run, "file"), residual);
    ck_assert_str_eq(text_at(run, "target"), "simd");
    assert_library_text(text_at(run, "text"), residual, PCELL_LANGUAGE_SIMD, NULL);
}
END_TEST

START_TEST(set_gives_the_text_of_an_edited_file)
{
    const char *residual = save_text("a.residual", "param gain = 2\nblock x\nresidual gain * x");
    const char *edited = save_text("b.residual", "param gain = -7.5\nblock x\nresidual gain * x");
    const struct run *run = RUN("codegen", residual, "--target=c", "--set", "gain=-7.5");
    assert_status(run, 0);
    assert_library_text(run->output, edited, PCELL_LANGUAGE_C, NULL);
}
END_TEST

static const struct {
    const char *text;
    const char *option;
    const char *words;
} refusals[] = {
    {"block x\nresidual sine(x)", "--quiet", "a.residual:2:10: there is no function 'sine'"},
    {"block x\nresidual x", "--set=gain=1", "there is no setting named gain"},
    {"block x\nresidual x", "--name=f(); g", "identifier"},
};

START_TEST(bad_input_writes_nothing)
{
    const char *residual = save_text("a.residual", refusals[_i].text);
    const char *path = scratch_path("a.c");
    const struct run *run = RUN("codegen", residual, "--target=c", refusals[_i].option, "-o", path);
    assert_status(run, 2);
    assert_contains(run->errors, refusals[_i].words);
    ck_assert_int_ne(access(path, F_OK), 0);
}
END_TEST

START_TEST(a_full_disk_is_a_failure_of_the_system)
{
    const char *residual = example_path("snavely.residual");
    assert_status(RUN("codegen", residual, "--target=c", "-o", "/dev/full"), 3);
    const char *const words[] = {"codegen", residual, "--target=c", NULL};
    assert_status(run_program("/dev/full", words), 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("codegen");
    TCase *tests = add_case(suite, "codegen");
    tcase_add_loop_test(tests, each_target_prints_the_text_of_its_language, 0, COUNT_OF(targets));
    tcase_add_test(tests, a_file_takes_the_text_in_place_of_the_output);
    tcase_add_test(tests, json_holds_the_text);
    tcase_add_test(tests, set_gives_the_text_of_an_edited_file);
    tcase_add_loop_test(tests, bad_input_writes_nothing, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_full_disk_is_a_failure_of_the_system);
    return suite;
}
