/* Every engine, instruction set, layout and device gives the bits of one interpreted evaluation. */
#include "tests/compiler/evaluation.h"
#include "tests/compiler/generator.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

enum { INTERPRETED_PROGRAMS = 100, SOME = 67, MANY = 9001, WORKERS = 3 };

static const pcell_engine engines[] = {PCELL_ENGINE_INTERPRETER, PCELL_ENGINE_COMPILER};

/* Three blocks of different sizes, branches, and derivatives that are constant or zero. */
static const char SMALL[] = "block a[2]\n block b[1]\n block c[3]\n input seen[2]\n"
                            "r = a[0] * b / c.x\n"
                            "if r > seen[0]\n r = sqrt(r) + c.z\n end\n"
                            "residual r\n residual 2 * a[1] - seen[1]\n residual 7\n";

/* A graph in two forms. Both are freed by finish(). */
struct subject {
    char name[64];
    pcell_lease *lease;
    pcell_cost *cost;
    pcell_cost *standard;
};

static struct subject subject_of(pcell_graph *graph, const char *name, pcell_engine engine,
                                 pcell_lease *lease)
{
    struct subject subject = {.lease = lease};
    snprintf(subject.name, sizeof subject.name, "%s by the %s", name, pcell_engine_name(engine));
    assert_ok(compile_with(engine, lease, graph, &subject.cost));
    ck_assert_int_eq(pcell_cost_describe(subject.cost)->engine, engine);
    subject.standard = cost_of(graph, PCELL_ENGINE_INTERPRETER, test_lease(1, PCELL_ISA_GENERIC));
    return subject;
}

static struct subject random_subject(unsigned seed, pcell_engine engine, pcell_lease *lease)
{
    static struct program program;
    generate_program(seed, &program);
    char name[32];
    snprintf(name, sizeof name, "program %u", seed);
    return subject_of(graph_of(&program), name, engine, lease);
}

static void finish(const struct subject *subject)
{
    pcell_cost_free(subject->cost);
    pcell_cost_free(subject->standard);
}

static void check_batches(const struct subject *subject, size_t count, pcell_cost_layout layout)
{
    const struct samples samples = draw_samples(subject->cost, count, count);
    const struct results expected = evaluate_singly(subject->standard, samples);
    const struct results whole =
        evaluate_batch(subject->lease, subject->cost, samples, layout, WITH_JACOBIANS);
    assert_same_results(whole, expected, subject->name);
    const struct results part =
        evaluate_batch(subject->lease, subject->cost, samples, layout, ONLY_RESIDUALS);
    assert_same_table(part.residuals, expected.residuals, subject->name);
}

static void check_every_way(const struct subject *subject, size_t count)
{
    const struct samples samples = draw_samples(subject->cost, count, count);
    assert_same_results(evaluate_singly(subject->cost, samples),
                        evaluate_singly(subject->standard, samples), subject->name);
    check_batches(subject, count, PCELL_COST_ROWS);
    check_batches(subject, count, PCELL_COST_PLANES);
}

START_TEST(every_operation_agrees)
{
    pcell_lease *lease = test_lease(1, _i % ISA_COUNT);
    const struct subject subject =
        subject_of(graph_of(every_operation()), "every operation", engines[_i / ISA_COUNT], lease);
    check_every_way(&subject, 1001);
    finish(&subject);
}

START_TEST(interpreted_programs_agree)
{
    pcell_lease *lease = test_lease(1, _i);
    for (unsigned seed = 0; seed < INTERPRETED_PROGRAMS; seed++) {
        const struct subject subject = random_subject(seed, PCELL_ENGINE_INTERPRETER, lease);
        check_every_way(&subject, 1 + seed);
        finish(&subject);
    }
}

START_TEST(compiled_programs_agree)
{
    pcell_lease *lease = test_lease(1, _i);
    const struct subject subject = random_subject((unsigned)_i, PCELL_ENGINE_COMPILER, lease);
    check_every_way(&subject, SOME);
    finish(&subject);
}

START_TEST(batches_of_any_length_agree_on_several_workers)
{
    pcell_lease *lease = test_lease(WORKERS, _i % ISA_COUNT);
    const struct subject subject =
        subject_of(parsed(SMALL), "small", engines[_i / ISA_COUNT], lease);
    check_every_way(&subject, 0);
    for (int i = 0; i < AWKWARD_SIZE_COUNT; i++)
        check_every_way(&subject, awkward_sizes[i]);
    finish(&subject);
}

START_TEST(the_variable_caps_the_instruction_set)
{
    setenv("POINTCELL_ISA", pcell_isa_name((pcell_isa)(_i % ISA_COUNT)), 1);
    const struct subject subject =
        subject_of(parsed(SMALL), "small", engines[_i / ISA_COUNT], NULL);
    check_every_way(&subject, SOME);
    finish(&subject);
}

START_TEST(a_batch_may_run_on_another_lease)
{
    struct subject subject = subject_of(parsed(SMALL), "small", engines[_i], NULL);
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        subject.lease = test_lease(1, isa);
        check_every_way(&subject, SOME);
    }
    finish(&subject);
}

START_TEST(the_rounding_mode_of_the_caller_does_not_matter)
{
    const struct subject subject = subject_of(parsed(SMALL), "small", engines[_i], NULL);
    const struct samples samples = draw_samples(subject.cost, SOME, 0);
    const struct results expected = evaluate_singly(subject.standard, samples);
    fesetround(FE_UPWARD);
    assert_same_results(evaluate_singly(subject.cost, samples), expected, subject.name);
    const struct results batch =
        evaluate_batch(NULL, subject.cost, samples, PCELL_COST_PLANES, WITH_JACOBIANS);
    assert_same_results(batch, expected, subject.name);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    finish(&subject);
}

/* More than the table of function codes has room for. */
START_TEST(the_cpu_runs_any_number_of_graphs)
{
    for (int i = 0; i < 2000; i++) {
        char text[64];
        snprintf(text, sizeof text, "block x\n residual x + %d", i);
        pcell_cost *cost = interpreted(parsed(text));
        const struct samples samples = draw_samples(cost, 1, 0);
        assert_same_results(evaluate_batch(NULL, cost, samples, PCELL_COST_ROWS, WITH_JACOBIANS),
                            evaluate_singly(cost, samples), text);
        pcell_cost_free(cost);
    }
}

/* `wanted` has a bit for each block. */
static void check_some_blocks(const pcell_cost *cost, struct samples sample, unsigned wanted)
{
    const pcell_compiled *shape = pcell_cost_describe(cost);
    const struct results actual = blank_results(cost, 1);
    const struct results expected = evaluate_singly(cost, sample);
    struct blocks blocks = blocks_of(cost, sample, actual, 0);
    const struct blocks expected_blocks = blocks_of(cost, sample, expected, 0);
    for (unsigned block = 0; block < shape->blocks; block++) {
        if (wanted >> block & 1)
            continue;
        blocks.jacobians[block] = NULL;
        for (unsigned i = 0; i < shape->residuals * shape->block_sizes[block]; i++)
            expected_blocks.jacobians[block][i] = UNWRITTEN;
    }
    assert_ok(pcell_cost_evaluate(cost, sample.inputs.values, blocks.parameters,
                                  actual.residuals.values, blocks.jacobians));
    assert_same_results(actual, expected, "some blocks");
}

static void check_no_jacobians(const pcell_cost *cost, struct samples sample)
{
    const struct results actual = blank_results(cost, 1);
    const struct blocks blocks = blocks_of(cost, sample, actual, 0);
    assert_ok(pcell_cost_evaluate(cost, sample.inputs.values, blocks.parameters,
                                  actual.residuals.values, NULL));
    assert_same_table(actual.residuals, evaluate_singly(cost, sample).residuals, "no Jacobians");
}

START_TEST(any_jacobians_may_be_left_out)
{
    pcell_cost *cost = cost_of(parsed(SMALL), engines[_i], NULL);
    for (uint64_t seed = 0; seed < 10; seed++) {
        const struct samples sample = draw_samples(cost, 1, seed);
        check_no_jacobians(cost, sample);
        for (unsigned wanted = 0; wanted < 1U << pcell_cost_describe(cost)->blocks; wanted++)
            check_some_blocks(cost, sample, wanted);
    }
    pcell_cost_free(cost);
}

static const char *const sparse_texts[] = {
    "block x[1]\n residual x * x",
    "input x[1]\n residual x * x",
    "residual 1 / 0\n residual 0 / 0\n residual -0",
};

START_TEST(inputs_and_parameters_may_be_absent)
{
    const char *text = sparse_texts[_i / COUNT_OF(engines)];
    const struct subject subject =
        subject_of(parsed(text), text, engines[_i % COUNT_OF(engines)], NULL);
    check_every_way(&subject, SOME);
    finish(&subject);
}

static void check_on_device(struct subject subject)
{
    check_batches(&subject, 1, PCELL_COST_ROWS);
    check_batches(&subject, MANY, PCELL_COST_ROWS);
    finish(&subject);
}

START_TEST(devices_agree)
{
    const unsigned kind = _i == 0 ? PCELL_DEVICE_OPENCL : PCELL_DEVICE_CUDA;
    if (!has_devices(kind))
        return;
    pcell_lease *lease = capped_lease(kind, 0);
    const pcell_engine engine = PCELL_ENGINE_INTERPRETER;
    check_on_device(subject_of(graph_of(every_operation()), "every operation", engine, lease));
    check_on_device(subject_of(parsed(sparse_texts[0]), "no inputs", engine, lease));
    check_on_device(random_subject(3, engine, lease));

    const pcell_usage usage = usage_of(lease);
    ck_assert_uint_gt(usage.opencl_segments + usage.cuda_segments, 0);
    ck_assert_uint_eq(usage.cpu_segments, 0);
}

Suite *test_suite(void)
{
    enum { ENGINES = COUNT_OF(engines), VARIANTS = ENGINES * ISA_COUNT };
    Suite *suite = suite_create("engines");
    TCase *cpu = add_case(suite, "cpu");
    tcase_add_loop_test(cpu, every_operation_agrees, 0, VARIANTS);
    tcase_add_loop_test(cpu, interpreted_programs_agree, 0, ISA_COUNT);
    tcase_add_loop_test(cpu, compiled_programs_agree, 0, ISA_COUNT);
    tcase_add_loop_test(cpu, batches_of_any_length_agree_on_several_workers, 0, VARIANTS);
    tcase_add_loop_test(cpu, the_variable_caps_the_instruction_set, 0, VARIANTS);
    tcase_add_loop_test(cpu, a_batch_may_run_on_another_lease, 0, ENGINES);
    tcase_add_loop_test(cpu, the_rounding_mode_of_the_caller_does_not_matter, 0, ENGINES);
    tcase_add_test(cpu, the_cpu_runs_any_number_of_graphs);
    tcase_add_loop_test(cpu, any_jacobians_may_be_left_out, 0, ENGINES);
    tcase_add_loop_test(cpu, inputs_and_parameters_may_be_absent, 0,
                        COUNT_OF(sparse_texts) * ENGINES);

    TCase *opencl = add_case(suite, "opencl");
    tcase_set_tags(opencl, "opencl");
    tcase_add_loop_test(opencl, devices_agree, 0, 1);

    TCase *cuda = add_case(suite, "cuda");
    tcase_set_tags(cuda, "cuda");
    tcase_add_loop_test(cuda, devices_agree, 1, 2);
    return suite;
}
