#include "tests/compiler/program.h"

#include "tests/common/clouds.h"

#include <stdio.h>

unsigned append(struct program *program, struct statement statement)
{
    if (program->length == MOST_STATEMENTS)
        ck_abort_msg("the program is too long");
    program->statements[program->length] = statement;
    return program->length++;
}

void add_block(struct program *program, unsigned size)
{
    program->block_sizes[program->blocks++] = size;
    program->parameters += size;
}

static pcell_expr record_parameter(pcell_graph *graph, const struct program *program,
                                   unsigned index)
{
    unsigned block = 0;
    while (index >= program->block_sizes[block])
        index -= program->block_sizes[block++];
    return pcell_expr_parameter(graph, block, index);
}

static pcell_expr record_setting(pcell_graph *graph, unsigned place, double value)
{
    char name[32];
    snprintf(name, sizeof name, "setting%u", place);
    return pcell_expr_setting(graph, name, value);
}

static void record(pcell_graph *graph, const struct program *program, unsigned place,
                   pcell_expr *values)
{
    const struct statement *statement = &program->statements[place];
    pcell_expr arguments[MOST_ARGUMENTS];
    for (unsigned i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] = values[statement->arguments[i]];

    switch (statement->verb) {
    case CONSTANT:
        values[place] = pcell_expr_constant(graph, statement->number);
        break;
    case SETTING:
        values[place] = record_setting(graph, place, statement->number);
        break;
    case INPUT:
        values[place] = pcell_expr_input(graph, statement->index);
        break;
    case PARAMETER:
        values[place] = record_parameter(graph, program, statement->index);
        break;
    case CALL:
        values[place] = pcell_expr_call(graph, statement->rule->name, arguments,
                                        strlen(statement->rule->takes));
        break;
    case VARIABLE:
        values[place] = pcell_expr_variable(graph);
        break;
    case ASSIGN:
        pcell_graph_assign(graph, arguments[0], arguments[1]);
        break;
    case IF:
        pcell_graph_if(graph, arguments[0]);
        break;
    case ELSE:
        pcell_graph_else(graph);
        break;
    case ENDIF:
        pcell_graph_endif(graph);
        break;
    case RESIDUAL:
        pcell_graph_residual(graph, statement->index, arguments[0]);
        break;
    }
}

pcell_graph *graph_of(const struct program *program)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_create(&graph));
    for (unsigned block = 0; block < program->blocks; block++)
        pcell_graph_block(graph, program->block_sizes[block]);
    pcell_expr values[MOST_STATEMENTS] = {{0}};
    for (unsigned place = 0; place < program->length; place++)
        record(graph, program, place, values);
    assert_ok(pcell_graph_status(graph));
    return graph;
}

static unsigned append_call(struct program *program, const struct rule *rule,
                            const unsigned *numbers, const unsigned *truths)
{
    struct statement call = {.verb = CALL, .rule = rule};
    for (unsigned i = 0; i < MOST_ARGUMENTS && rule->takes[i]; i++)
        call.arguments[i] = rule->takes[i] == NUMBER ? numbers[i] : truths[i];
    return append(program, call);
}

const struct program *every_operation(void)
{
    struct program *program = test_memory(1, sizeof *program);
    add_block(program, MOST_ARGUMENTS);
    const unsigned input = append(program, (struct statement){.verb = INPUT});
    unsigned numbers[MOST_ARGUMENTS];
    unsigned truths[MOST_ARGUMENTS];
    for (unsigned i = 0; i < MOST_ARGUMENTS; i++) {
        numbers[i] = append(program, (struct statement){.verb = PARAMETER, .index = i});
        const struct statement less = {CALL, find_rule("<", "nn"),
                                       .arguments = {numbers[i], input}};
        truths[i] = append(program, less);
    }

    program->residuals = rule_count;
    for (unsigned i = 0; i < rule_count; i++) {
        unsigned value = append_call(program, &rules[i], numbers, truths);
        if (rules[i].gives == TRUTH)
            value = append_call(program, find_rule("select", "tnn"), numbers, &value);
        append(program, (struct statement){RESIDUAL, .arguments = {value}, .index = i});
    }
    return program;
}
