/* Emitted text compiles on its own, without a warning, and gives the library's bits. */
#include "tests/compiler/generator.h"
#include "tests/compiler/opencl.h"
#include "tests/compiler/tools.h"

#include <dlfcn.h>
#include <stdlib.h>

enum subject { EVERY_OPERATION, PAIR, ONLY_CONSTANTS, AWKWARD_TO_PRINT, RANDOM };

enum { SAMPLES = 203 };

static const char NAME[] = "my_residual";

static const char *const texts[] = {
    [PAIR] = "param limit = 0.5\n d = dot(p - q, nq + np) * cp.x\n"
             "if abs(d) > limit\n d = sqrt(limit * (2 * abs(d) - limit))\n end\n residual d\n",
    [ONLY_CONSTANTS] = "residual 1 / 0\n residual -1 / 0\n residual 0 / 0\n residual -0\n"
                       "residual 5e-324\n residual 1.7976931348623157e308\n residual 1e22\n",
    [AWKWARD_TO_PRINT] = "block v[3]\n"
                         "residual v.x - (v.y - v.z)\n residual v.x / (v.y * v.z)\n"
                         "residual v.x + (v.y + 0.1)\n residual -(v.x + v.y)\n"
                         "residual v.z - -3\n residual v.y - -1 / 0\n residual 1 / 3 / v.x\n"
                         "residual select(v.x == v.x, 1, 2)\n"
                         "residual select(v.x < 0 && (v.y < 0 || v.z < 0), -1 / 0, v.x)\n"
                         "residual select(v.x > 1 || v.y > 1 && !(v.z > 1), v.y, 0 / 0)\n",
};

static pcell_graph *subject_graph(int subject)
{
    static struct program program;
    if (subject == EVERY_OPERATION)
        return graph_of(every_operation());
    if (subject < RANDOM)
        return parsed(texts[subject]);
    generate_program((uint64_t)subject, &program);
    return graph_of(&program);
}

/* A graph's text, and what its function should give. */
struct trial {
    char *text;
    pcell_cost *cost;
    struct samples samples;
    struct results expected;
};

static struct trial trial;

static void begin(int subject, pcell_language language)
{
    pcell_graph *graph = subject_graph(subject);
    assert_ok(pcell_graph_emit(graph, language, NAME, &trial.text));
    trial.cost = interpreted(graph);
    trial.samples = draw_samples(trial.cost, SAMPLES, 0);
    trial.expected = evaluate_singly(trial.cost, trial.samples);
}

static void end(void)
{
    pcell_text_free(trial.text);
    pcell_cost_free(trial.cost);
}

static const struct {
    int subject;
    const char *compiler;
} builds[] = {
    {EVERY_OPERATION, "cc"},     {PAIR, "cc"},
    {ONLY_CONSTANTS, "cc"},      {AWKWARD_TO_PRINT, "cc"},
    {AWKWARD_TO_PRINT, "clang"}, {RANDOM, "clang"},
};

/* Other processors need no flag to have fused arithmetic. */
#if defined(__x86_64__)
#define THIS_PROCESSOR "-march=native"
#else
#define THIS_PROCESSOR "-O2"
#endif

/* No flag forbids fused arithmetic, so the text has to. Gives NULL if the compiler is missing. */
static void *compile_and_load(const char *compiler)
{
    const char *library = scratch_path("emitted.so");
    if (!RUN_TOOL(compiler, "-O2", THIS_PROCESSOR, "-fno-math-errno", "-Wall", "-Wextra", "-Werror",
                  "-shared", "-fPIC", scratch_file("emitted.c", trial.text), "-o", library))
        return NULL;
    void *loaded = dlopen(library, RTLD_NOW);
    ck_assert_msg(loaded, "%s", dlerror());
    void *function = dlsym(loaded, NAME);
    ck_assert_ptr_nonnull(function);
    return function;
}

typedef void single_function(const double *inputs, const double *const *parameters,
                             double *residuals, double **jacobians);

typedef void planes_function(size_t count, size_t stride, const double *inputs,
                             const double *parameters, double *residuals, double *jacobians);

START_TEST(c_gives_the_same_bits)
{
    begin(builds[_i].subject, PCELL_LANGUAGE_C);
    single_function *evaluate = compile_and_load(builds[_i].compiler);
    if (!evaluate)
        return;
    const struct results actual = blank_results(trial.cost, SAMPLES);
    for (size_t row = 0; row < SAMPLES; row++) {
        struct blocks blocks = blocks_of(trial.cost, trial.samples, actual, row);
        evaluate(row_of(trial.samples.inputs, row), blocks.parameters,
                 row_of(actual.residuals, row), blocks.jacobians);
    }
    assert_same_results(actual, trial.expected, "C");
}

START_TEST(simd_gives_the_same_bits)
{
    begin(builds[_i].subject, PCELL_LANGUAGE_SIMD);
    planes_function *evaluate = compile_and_load(builds[_i].compiler);
    if (!evaluate)
        return;
    const struct results blank = blank_results(trial.cost, SAMPLES);
    const struct table residuals = transposed(blank.residuals);
    const struct table jacobians = transposed(blank.jacobians);
    const double *inputs = transposed(trial.samples.inputs).values;
    const double *parameters = transposed(trial.samples.parameters).values;

    /* In two calls, so that the stride is not the count and the second is not aligned. */
    enum { FIRST = 3 };
    evaluate(SAMPLES - FIRST, SAMPLES, inputs + FIRST, parameters + FIRST, residuals.values + FIRST,
             jacobians.values + FIRST);
    evaluate(FIRST, SAMPLES, inputs, parameters, residuals.values, jacobians.values);
    const struct results actual = {transposed(residuals), transposed(jacobians)};
    assert_same_results(actual, trial.expected, "SIMD");
}

/* As in a program that uses Ceres. */
START_TEST(c_compiles_as_cpp)
{
    begin(EVERY_OPERATION, (pcell_language)_i);
    RUN_TOOL("c++", "-fsyntax-only", "-Wall", "-Wextra", "-Werror",
             scratch_file("emitted.cpp", trial.text));
}

START_TEST(opencl_gives_the_same_bits)
{
    if (!has_devices(PCELL_DEVICE_OPENCL))
        return;
    begin(AWKWARD_TO_PRINT, PCELL_LANGUAGE_OPENCL);
    const struct results actual = blank_results(trial.cost, SAMPLES);
    run_in_opencl(trial.text, NAME, trial.samples, actual);
    assert_same_results(actual, trial.expected, "OpenCL");
}

START_TEST(an_icp_step_builds_in_opencl)
{
    if (!has_devices(PCELL_DEVICE_OPENCL))
        return;
    begin(PAIR, PCELL_LANGUAGE_OPENCL);
    build_in_opencl(trial.text, NAME);
}

START_TEST(cuda_compiles)
{
    begin(_i, PCELL_LANGUAGE_CUDA);
    const char *named = getenv("NVCC");
    RUN_TOOL(named && named[0] ? named : "nvcc", "--ptx", "--fmad=false", "-Werror", "all-warnings",
             "-Wno-deprecated-gpu-targets", scratch_file("emitted.cu", trial.text), "-o",
             scratch_path("emitted.ptx"));
}

static char *text_of(pcell_graph *graph, pcell_language language)
{
    char *text = NULL;
    assert_ok(pcell_graph_emit(graph, language, NULL, &text));
    pcell_graph_free(graph);
    return text;
}

START_TEST(the_first_comment_says_how_to_call_it)
{
    trial.text = text_of(parsed(texts[AWKWARD_TO_PRINT]), (pcell_language)_i);
    ck_assert_mem_eq(trial.text, "/*", 2);
    *strstr(trial.text, "*/") = '\0';
    ck_assert_ptr_nonnull(strstr(trial.text, "void evaluate("));
    ck_assert_ptr_nonnull(strstr(trial.text, "Residuals: 10."));
}

START_TEST(names_of_settings_stay_out_of_the_text)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_create(&graph));
    const pcell_expr setting = pcell_expr_setting(graph, "*/ not_c", 2);
    const pcell_expr x = pcell_expr_pair(graph, PCELL_SOURCE_POINT, 0);
    pcell_graph_residual(graph, 0, pcell_expr_binary(graph, setting, "*", x));
    trial.text = text_of(graph, (pcell_language)_i);
    ck_assert_ptr_null(strstr(trial.text, "not_c"));
}

static void assert_emit_refuses(pcell_language language, const char *name, const char *words)
{
    pcell_graph *graph = parsed(texts[PAIR]);
    char *text = NULL;
    assert_error(pcell_graph_emit(graph, language, name, &text), PCELL_ERROR_ARGUMENT, words);
    ck_assert_ptr_null(text);
    pcell_graph_free(graph);
}

START_TEST(the_name_must_be_a_free_identifier)
{
    char too_long[PCELL_MAX_NAME_BYTES + 2] = {0};
    memset(too_long, 'n', PCELL_MAX_NAME_BYTES + 1);
    const char *const malformed[] = {"", "2nd", "two words", "f()", "é", too_long};
    for (int i = 0; i < COUNT_OF(malformed); i++)
        assert_emit_refuses(PCELL_LANGUAGE_C, malformed[i], "C identifier");
    const char *const taken[] = {"asm",   "double",   "while", "kernel",
                                 "lanes", "lane_sin", "NULL",  "uint64_t"};
    for (int i = 0; i < COUNT_OF(taken); i++)
        assert_emit_refuses(PCELL_LANGUAGE_C, taken[i], "reserved");
}

START_TEST(the_other_arguments_are_checked)
{
    assert_emit_refuses((pcell_language)4, NULL, "4 is not a language");
    assert_error(pcell_graph_emit(NULL, PCELL_LANGUAGE_C, NULL, NULL), PCELL_ERROR_ARGUMENT,
                 "NULL");
}

static TCase *add_trials(Suite *suite, const char *name)
{
    TCase *added = add_case(suite, name);
    tcase_add_checked_fixture(added, NULL, end);
    return added;
}

Suite *test_suite(void)
{
    enum { LANGUAGES = PCELL_LANGUAGE_CUDA + 1 };
    Suite *suite = suite_create("emitted text");
    TCase *text = add_trials(suite, "text");
    tcase_add_loop_test(text, the_first_comment_says_how_to_call_it, 0, LANGUAGES);
    tcase_add_loop_test(text, names_of_settings_stay_out_of_the_text, 0, LANGUAGES);
    tcase_add_test(text, the_name_must_be_a_free_identifier);
    tcase_add_test(text, the_other_arguments_are_checked);

    TCase *cpu = add_trials(suite, "cpu");
    tcase_add_loop_test(cpu, c_gives_the_same_bits, 0, COUNT_OF(builds));
    tcase_add_loop_test(cpu, simd_gives_the_same_bits, 0, COUNT_OF(builds));
    tcase_add_loop_test(cpu, c_compiles_as_cpp, PCELL_LANGUAGE_C, PCELL_LANGUAGE_SIMD + 1);

    TCase *opencl = add_trials(suite, "opencl");
    tcase_set_tags(opencl, "opencl");
    tcase_add_test(opencl, opencl_gives_the_same_bits);
    tcase_add_test(opencl, an_icp_step_builds_in_opencl);

    TCase *nvcc = add_trials(suite, "nvcc");
    tcase_add_loop_test(nvcc, cuda_compiles, EVERY_OPERATION, PAIR + 1);
    return suite;
}
