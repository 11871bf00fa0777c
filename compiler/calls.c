/* A graph's operations. Those that others can express have no opcode. */
#include "compiler/graph.h"
#include "compiler/operations.h"

#include <string.h>

static node_id add_operation(pcell_graph *graph, enum opcode opcode, node_id a, node_id b)
{
    return graph_add(graph, (struct node){.opcode = opcode, .operands = {a, b}});
}

node_id graph_select(pcell_graph *graph, node_id condition, node_id yes, node_id no)
{
    if (!graph_is_truth(graph, yes))
        return graph_add(graph, (struct node){OP_SELECT, .operands = {condition, yes, no}});
    const node_id opposite = add_operation(graph, OP_NOT, condition, 0);
    const node_id if_so = add_operation(graph, OP_AND, condition, yes);
    const node_id if_not = add_operation(graph, OP_AND, opposite, no);
    return add_operation(graph, OP_OR, if_so, if_not);
}

static node_id call_select(pcell_graph *graph, const node_id *operands)
{
    if (!graph_is_truth(graph, operands[0]))
        return graph_refuse(graph, "select takes a truth first, not a number");
    if (graph_is_truth(graph, operands[1]) != graph_is_truth(graph, operands[2]))
        return graph_refuse(graph, "select chooses between two numbers or two truths");
    return graph_select(graph, operands[0], operands[1], operands[2]);
}

/* An operation in terms of a comparison. */
struct alias {
    const char *name;
    enum opcode opcode;
    bool swaps;
    bool selects;
};

static struct alias look_up(const char *name, size_t count)
{
    static const struct alias aliases[] = {
        {">", OP_LESS, .swaps = true},
        {">=", OP_AT_MOST, .swaps = true},
        {"min", OP_LESS, .selects = true},
        {"max", OP_LESS, .swaps = true, .selects = true},
    };
    for (size_t i = 0; i < sizeof aliases / sizeof aliases[0]; i++)
        if (strcmp(aliases[i].name, name) == 0)
            return aliases[i];
    return (struct alias){name, .opcode = operation_find(name, count)};
}

static void check_kinds(pcell_graph *graph, const struct alias *alias, const node_id *operands,
                        size_t count)
{
    const bool takes_truths = operation_of(alias->opcode)->takes_truths;
    for (size_t i = 0; i < count; i++)
        if (graph_is_truth(graph, operands[i]) != takes_truths)
            graph_refuse(graph, "%s takes %s", alias->name,
                         takes_truths ? "truths, not numbers" : "numbers, not truths");
}

static node_id call(pcell_graph *graph, const struct alias *alias, const node_id *operands,
                    size_t count)
{
    if (alias->opcode == OP_SELECT)
        return call_select(graph, operands);
    check_kinds(graph, alias, operands, count);
    if (!graph_is_sound(graph))
        return 0;

    const node_id a = operands[0];
    const node_id b = operands[1];
    if (count < operation_of(alias->opcode)->arity)
        return a;
    const node_id result = alias->swaps ? add_operation(graph, alias->opcode, b, a)
                                        : add_operation(graph, alias->opcode, a, b);
    return alias->selects ? graph_select(graph, result, a, b) : result;
}

pcell_expr pcell_expr_call(pcell_graph *graph, const char *operation, const pcell_expr *arguments,
                           size_t count)
{
    if (!operation || (!arguments && count > 0))
        return graph_expression(graph,
                                graph_refuse(graph, "an operation's name or arguments are NULL"));
    const struct alias alias = look_up(operation, count);
    if (alias.opcode == OP_NONE)
        return graph_expression(
            graph, graph_refuse(graph, "there is no operation named %.63s", operation));
    const unsigned arity = operation_of(alias.opcode)->arity;
    const bool is_plus_sign = alias.opcode == OP_ADD && count == 1;
    if (count != arity && !is_plus_sign)
        return graph_expression(graph,
                                graph_refuse(graph, "%s takes %u argument%s, not %zu", operation,
                                             arity, arity == 1 ? "" : "s", count));

    node_id operands[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < count; i++)
        operands[i] = graph_resolve(graph, arguments[i]);
    return graph_expression(graph,
                            graph_is_sound(graph) ? call(graph, &alias, operands, count) : 0);
}
