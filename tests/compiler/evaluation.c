#include "tests/compiler/evaluation.h"

#include "tests/common/numbers.h"

#include <float.h>

/* A store of the widest vector beyond a table's end would land in these. */
enum { GUARD_VALUES = 8 };

const double UNWRITTEN = -0x1.23456789abcdep321;

pcell_graph *parsed(const char *text)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_parse(text, text, &graph));
    return graph;
}

pcell_status compile_with(pcell_engine engine, pcell_lease *lease, const pcell_graph *graph,
                          pcell_cost **cost)
{
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = engine;
    return pcell_cost_compile(lease, graph, &options, cost);
}

pcell_cost *cost_of(pcell_graph *graph, pcell_engine engine, pcell_lease *lease)
{
    pcell_cost *cost = NULL;
    assert_ok(compile_with(engine, lease, graph, &cost));
    pcell_graph_free(graph);
    return cost;
}

pcell_cost *interpreted(pcell_graph *graph)
{
    return cost_of(graph, PCELL_ENGINE_INTERPRETER, NULL);
}

static struct table blank_table(size_t rows, size_t columns)
{
    const size_t count = rows * columns + GUARD_VALUES;
    const struct table table = {rows, columns, test_memory(count, sizeof(double))};
    for (size_t i = 0; i < count; i++)
        table.values[i] = UNWRITTEN;
    return table;
}

static void assert_guard_is_intact(struct table table)
{
    for (size_t i = 0; i < GUARD_VALUES; i++)
        if (row_of(table, table.rows)[i] != UNWRITTEN)
            ck_abort_msg("value %zu after the end of an array was written", i);
}

struct table transposed(struct table table)
{
    assert_guard_is_intact(table);
    const struct table turned = blank_table(table.columns, table.rows);
    for (size_t row = 0; row < table.rows; row++)
        for (size_t column = 0; column < table.columns; column++)
            row_of(turned, column)[row] = row_of(table, row)[column];
    return turned;
}

static double draw_number(uint64_t *seed)
{
    static const double round[] = {0, -0.0, 1, -1, 2, 0.5};
    static const double extreme[] = {NAN, INFINITY, -INFINITY, DBL_MAX, DBL_TRUE_MIN};
    if (random_below(seed, 50) == 0)
        return extreme[random_below(seed, COUNT_OF(extreme))];
    if (random_below(seed, 6) == 0)
        return round[random_below(seed, COUNT_OF(round))];
    return random_between(seed, -2, 2);
}

static struct table draw_table(size_t rows, size_t columns, uint64_t *seed)
{
    const struct table table = blank_table(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        table.values[i] = draw_number(seed);
    return table;
}

struct samples draw_samples(const pcell_cost *cost, size_t count, uint64_t seed)
{
    const pcell_compiled *shape = pcell_cost_describe(cost);
    const struct table inputs = draw_table(count, shape->inputs, &seed);
    return (struct samples){inputs, draw_table(count, shape->parameters, &seed)};
}

struct results blank_results(const pcell_cost *cost, size_t count)
{
    const pcell_compiled *shape = pcell_cost_describe(cost);
    return (struct results){blank_table(count, shape->residuals),
                            blank_table(count, (size_t)shape->residuals * shape->parameters)};
}

struct blocks blocks_of(const pcell_cost *cost, struct samples samples, struct results results,
                        size_t row)
{
    const pcell_compiled *shape = pcell_cost_describe(cost);
    struct blocks blocks = {0};
    size_t first = 0;
    for (unsigned block = 0; block < shape->blocks; block++) {
        blocks.parameters[block] = row_of(samples.parameters, row) + first;
        blocks.jacobians[block] = row_of(results.jacobians, row) + first * shape->residuals;
        first += shape->block_sizes[block];
    }
    return blocks;
}

double derivative_in(const pcell_cost *cost, const double *jacobians, unsigned residual,
                     unsigned parameter)
{
    const pcell_compiled *shape = pcell_cost_describe(cost);
    const unsigned *size = shape->block_sizes;
    for (; parameter >= *size; size++) {
        parameter -= *size;
        jacobians += (size_t)shape->residuals * *size;
    }
    return jacobians[residual * *size + parameter];
}

struct results evaluate_singly(const pcell_cost *cost, struct samples samples)
{
    const struct results results = blank_results(cost, samples.inputs.rows);
    for (size_t row = 0; row < samples.inputs.rows; row++) {
        struct blocks blocks = blocks_of(cost, samples, results, row);
        assert_ok(pcell_cost_evaluate(cost, row_of(samples.inputs, row), blocks.parameters,
                                      row_of(results.residuals, row), blocks.jacobians));
    }
    return results;
}

static struct table switch_layout(pcell_cost_layout layout, struct table table)
{
    return layout == PCELL_COST_PLANES ? transposed(table) : table;
}

struct results evaluate_batch(pcell_lease *lease, const pcell_cost *cost, struct samples samples,
                              pcell_cost_layout layout, enum wanted wanted)
{
    const struct results blank = blank_results(cost, samples.inputs.rows);
    const struct table residuals = switch_layout(layout, blank.residuals);
    const struct table jacobians = switch_layout(layout, blank.jacobians);

    pcell_cost_batch batch;
    pcell_cost_batch_init(&batch);
    batch.count = samples.inputs.rows;
    batch.layout = layout;
    batch.inputs = switch_layout(layout, samples.inputs).values;
    batch.parameters = switch_layout(layout, samples.parameters).values;
    batch.residuals = residuals.values;
    batch.jacobians = wanted == WITH_JACOBIANS ? jacobians.values : NULL;
    assert_ok(pcell_cost_evaluate_batch(lease, cost, &batch));
    return (struct results){switch_layout(layout, residuals), switch_layout(layout, jacobians)};
}

void assert_same_table(struct table actual, struct table expected, const char *what)
{
    assert_guard_is_intact(actual);
    for (size_t i = 0; i < actual.rows * actual.columns; i++)
        if (!same_number(actual.values[i], expected.values[i]))
            ck_abort_msg("%s: value %zu of %zu in row %zu of %zu is %a, not %a", what,
                         i % actual.columns, actual.columns, i / actual.columns, actual.rows,
                         actual.values[i], expected.values[i]);
}

void assert_same_results(struct results actual, struct results expected, const char *what)
{
    assert_same_table(actual.residuals, expected.residuals, what);
    assert_same_table(actual.jacobians, expected.jacobians, what);
}
