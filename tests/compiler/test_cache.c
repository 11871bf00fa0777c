/* Finding a compiler, doing without one, and keeping what it made. */
#include "tests/compiler/evaluation.h"
#include "tests/compiler/tools.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char FOLDER[] = "cache/pointcell/native";
static const char FILES[] = "cache/pointcell/native/*";

/* The library's second choice of a cache is the test's own too. */
static void use_empty_cache(void)
{
    ck_assert_int_eq(mkdir(scratch_path("home"), S_IRWXU), 0);
    setenv("HOME", scratch_path("home"), 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    unsetenv("POINTCELL_CC");
}

static void lose_compiler(void)
{
    setenv("POINTCELL_CC", "/nonexistent", 1);
}

static pcell_graph *scaling_by(double factor)
{
    pcell_graph *graph = parsed("block x\n param factor = 1\n residual factor * x");
    assert_ok(pcell_graph_set(graph, "factor", factor));
    return graph;
}

static void assert_scales_by(const pcell_cost *cost, double factor)
{
    const double *parameters = (const double[]){10};
    double residual = 0;
    assert_ok(pcell_cost_evaluate(cost, NULL, &parameters, &residual, NULL));
    ck_assert_double_eq(residual, 10 * factor);
}

/* `words` are in the reason for interpreting, or NULL if it should be compiled. */
static void assert_automatic_choice(double factor, const char *words)
{
    pcell_cost *cost = cost_of(scaling_by(factor), PCELL_ENGINE_AUTO, NULL);
    const pcell_compiled *compiled = pcell_cost_describe(cost);
    const char *why = compiled->why_not_compiled;
    ck_assert_msg(words ? strstr(why, words) != NULL : !why[0], "the reason is \"%s\"", why);
    ck_assert_int_eq(compiled->engine, words ? PCELL_ENGINE_INTERPRETER : PCELL_ENGINE_COMPILER);
    assert_scales_by(cost, factor);
    pcell_cost_free(cost);
}

static void assert_compiles(double factor)
{
    assert_automatic_choice(factor, NULL);
}

/* Then the automatic choice is the interpreter, and to ask for the compiler is an error. */
static void assert_cannot_compile(double factor, const char *words)
{
    assert_automatic_choice(factor, words);
    pcell_graph *graph = scaling_by(factor);
    pcell_cost *cost = NULL;
    assert_error(compile_with(PCELL_ENGINE_COMPILER, NULL, graph, &cost), PCELL_ERROR_SYSTEM,
                 words);
    ck_assert_ptr_null(cost);
    pcell_graph_free(graph);
}

static size_t each_file(void (*visit)(const char *path))
{
    glob_t found = {0};
    glob(scratch_path(FILES), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count && visit; i++)
        visit(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

START_TEST(a_second_compilation_needs_no_compiler)
{
    assert_compiles(2);
    lose_compiler();
    assert_compiles(2);
    assert_cannot_compile(3, "/nonexistent");
}

START_TEST(each_instruction_set_has_its_own_code)
{
    pcell_lease_options widest;
    pcell_lease_options_init(&widest);
    assert_ok(pcell_lease_describe(NULL, &widest));
    assert_compiles(2);
    lose_compiler();
    pcell_cost *cost = cost_of(scaling_by(2), PCELL_ENGINE_AUTO, test_lease(1, PCELL_ISA_GENERIC));
    ck_assert_int_eq(pcell_cost_describe(cost)->engine == PCELL_ENGINE_COMPILER,
                     widest.isa == PCELL_ISA_GENERIC);
    pcell_cost_free(cost);
}

START_TEST(code_stays_loaded_while_any_cost_function_uses_it)
{
    pcell_cost *first = cost_of(scaling_by(2), PCELL_ENGINE_COMPILER, NULL);
    pcell_cost *second = cost_of(scaling_by(2), PCELL_ENGINE_COMPILER, NULL);
    pcell_cost_free(first);
    assert_scales_by(second, 2);
    pcell_cost_free(second);
}

START_TEST(a_machine_may_have_no_compiler)
{
    setenv("PATH", scratch_path("empty"), 1);
    assert_cannot_compile(2, "there is no C compiler");
}

START_TEST(the_interpreter_needs_neither_compiler_nor_cache)
{
    lose_compiler();
    pcell_cost *cost = interpreted(scaling_by(2));
    assert_scales_by(cost, 2);
    pcell_cost_free(cost);
    ck_assert_int_ne(access(scratch_path(FOLDER), F_OK), 0);
}

static void use_as_compiler(const char *script)
{
    const char *path = scratch_file("compiler", script);
    ck_assert_int_eq(chmod(path, S_IRWXU), 0);
    setenv("POINTCELL_CC", path, 1);
}

static const struct {
    const char *script;
    const char *words;
} broken_compilers[] = {
    {"#!/bin/sh\necho 'cc1: out of memory' >&2; exit 1\n", "cc1: out of memory"},
    {"#!/bin/sh\nexit 1\n", "did not say why"},
    {"#!/bin/sh\nexit 0\n", "did not say why"},
    {"#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done; echo junk >\"$2\"\n", "cannot be loaded"},
};

START_TEST(a_broken_compiler_is_reported_and_does_no_lasting_harm)
{
    use_as_compiler(broken_compilers[_i].script);
    assert_cannot_compile(2, broken_compilers[_i].words);
    unsetenv("POINTCELL_CC");
    assert_compiles(2);
}

static void cut_short(const char *path)
{
    ck_assert_int_eq(truncate(path, 1000), 0);
}

START_TEST(a_damaged_file_is_made_again)
{
    assert_compiles(2);
    ck_assert_uint_gt(each_file(cut_short), 0);
    lose_compiler();
    assert_cannot_compile(2, "/nonexistent");
    unsetenv("POINTCELL_CC");
    assert_compiles(2);
}

static void assert_is_private_file(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    ck_assert_msg(S_ISREG(status.st_mode), "%s was left behind", path);
    ck_assert_uint_eq(status.st_mode & (S_IRWXG | S_IRWXO), 0);
}

START_TEST(only_private_files_are_kept)
{
    umask(0);
    assert_compiles(2);
    lose_compiler();
    assert_cannot_compile(3, "/nonexistent");
    ck_assert_uint_gt(each_file(assert_is_private_file), 0);
}

static const struct {
    const char *folder;
    mode_t writers;
} open_folders[] = {{FOLDER, S_IWOTH}, {FOLDER, S_IWGRP}, {"cache/pointcell", S_IWOTH}};

START_TEST(a_folder_that_others_can_write_is_not_loaded_from)
{
    assert_compiles(2);
    const char *folder = scratch_path(open_folders[_i].folder);
    ck_assert_int_eq(chmod(folder, S_IRWXU | open_folders[_i].writers), 0);
    lose_compiler();
    assert_cannot_compile(2, "/nonexistent");
    ck_assert_int_eq(chmod(folder, S_IRWXU), 0);
    assert_compiles(2);
}

START_TEST(a_folder_may_have_any_name)
{
    setenv("XDG_CACHE_HOME", scratch_path("it's a $folder; really"), 1);
    assert_compiles(2);
    ck_assert_int_eq(access(scratch_path("it's a $folder; really/pointcell/native"), F_OK), 0);
}

START_TEST(the_program_may_ignore_its_children)
{
    signal(SIGCHLD, SIG_IGN);
    assert_compiles(2);
}

static void *compile_in_thread(void *graph)
{
    pcell_cost *cost = NULL;
    compile_with(PCELL_ENGINE_COMPILER, NULL, graph, &cost);
    return cost;
}

START_TEST(threads_may_compile_one_graph_at_once)
{
    pcell_graph *graph = scaling_by(2);
    pthread_t threads[3];
    for (int i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_in_thread, graph), 0);
    for (int i = 0; i < COUNT_OF(threads); i++) {
        void *cost = NULL;
        ck_assert_int_eq(pthread_join(threads[i], &cost), 0);
        assert_scales_by(cost, 2);
        pcell_cost_free(cost);
    }
    pcell_graph_free(graph);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiling at run time");
    TCase *compilers = add_case(suite, "compilers");
    tcase_add_checked_fixture(compilers, use_empty_cache, NULL);
    tcase_add_test(compilers, a_machine_may_have_no_compiler);
    tcase_add_test(compilers, the_interpreter_needs_neither_compiler_nor_cache);
    tcase_add_loop_test(compilers, a_broken_compiler_is_reported_and_does_no_lasting_harm, 0,
                        COUNT_OF(broken_compilers));
    tcase_add_test(compilers, a_folder_may_have_any_name);
    tcase_add_test(compilers, the_program_may_ignore_its_children);
    tcase_add_test(compilers, threads_may_compile_one_graph_at_once);

    TCase *cache = add_case(suite, "cache");
    tcase_add_checked_fixture(cache, use_empty_cache, NULL);
    tcase_add_test(cache, a_second_compilation_needs_no_compiler);
    tcase_add_test(cache, each_instruction_set_has_its_own_code);
    tcase_add_test(cache, code_stays_loaded_while_any_cost_function_uses_it);
    tcase_add_test(cache, a_damaged_file_is_made_again);
    tcase_add_test(cache, only_private_files_are_kept);
    tcase_add_loop_test(cache, a_folder_that_others_can_write_is_not_loaded_from, 0,
                        COUNT_OF(open_folders));
    return suite;
}
