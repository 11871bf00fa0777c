/* Where a graph's numbers come from. */
#include "compiler/graph.h"
#include "support/error.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static pcell_expr add_source(pcell_graph *graph, enum opcode opcode, unsigned index)
{
    return graph_expression(graph,
                            graph_add(graph, (struct node){.opcode = opcode, .index = index}));
}

pcell_expr pcell_expr_constant(pcell_graph *graph, double value)
{
    return graph_expression(graph,
                            graph_add(graph, (struct node){.opcode = OP_CONSTANT, .value = value}));
}

static void refuse_mixture(pcell_graph *graph)
{
    graph_refuse(graph, "a graph has blocks and inputs, or reads an ICP pair, but not both");
}

static bool may_have_own_numbers(pcell_graph *graph)
{
    if (graph && graph->pair_parts)
        refuse_mixture(graph);
    return graph_is_sound(graph);
}

static unsigned add_block(struct signature *signature, unsigned size)
{
    signature->parameters += size;
    signature->block_sizes[signature->blocks] = size;
    return signature->blocks++;
}

unsigned pcell_graph_block(pcell_graph *graph, unsigned size)
{
    if (!may_have_own_numbers(graph))
        return 0;
    if (size == 0)
        return graph_refuse(graph, "a block needs at least one parameter");
    if (size > PCELL_MAX_PARAMETERS - graph->signature.parameters)
        return graph_refuse(graph, "a graph has at most %d parameters", PCELL_MAX_PARAMETERS);
    return add_block(&graph->signature, size);
}

pcell_expr pcell_expr_parameter(pcell_graph *graph, unsigned block, unsigned index)
{
    if (!may_have_own_numbers(graph))
        return (pcell_expr){0};
    const struct signature *signature = &graph->signature;
    if (block >= signature->blocks)
        return graph_expression(graph, graph_refuse(graph, "there is no block %u", block));
    if (index >= signature->block_sizes[block])
        return graph_expression(graph,
                                graph_refuse(graph, "block %u has no parameter %u", block, index));
    for (unsigned before = 0; before < block; before++)
        index += signature->block_sizes[before];
    return add_source(graph, OP_PARAMETER, index);
}

pcell_expr pcell_expr_input(pcell_graph *graph, unsigned index)
{
    if (!may_have_own_numbers(graph))
        return (pcell_expr){0};
    if (index >= PCELL_MAX_INPUTS)
        return graph_expression(
            graph, graph_refuse(graph, "a graph has at most %d inputs", PCELL_MAX_INPUTS));
    graph->signature.inputs = MAX(graph->signature.inputs, index + 1);
    return add_source(graph, OP_INPUT, index);
}

static void begin_pair(pcell_graph *graph)
{
    struct signature *signature = &graph->signature;
    if (signature->blocks > 0 || signature->inputs > 0) {
        refuse_mixture(graph);
        return;
    }
    while (signature->blocks < PAIR_BLOCKS)
        add_block(signature, 3);
    signature->inputs = 3 * (PAIR_PARTS - PAIR_BLOCKS);
}

pcell_expr pcell_expr_pair(pcell_graph *graph, pcell_pair_part part, unsigned axis)
{
    const unsigned place = (unsigned)part;
    if (place >= PAIR_PARTS)
        graph_refuse(graph, "%d is not a part of a pair", part);
    if (axis >= 3)
        graph_refuse(graph, "an axis is 0, 1 or 2, not %u", axis);
    if (!graph_is_sound(graph))
        return (pcell_expr){0};

    if (!graph->pair_parts)
        begin_pair(graph);
    graph->pair_parts |= 1U << place;
    if (place < PAIR_BLOCKS)
        return add_source(graph, OP_PARAMETER, 3 * place + axis);
    return add_source(graph, OP_INPUT, 3 * (place - PAIR_BLOCKS) + axis);
}

/* The setting's place, or the number of settings if there is none. */
static unsigned find_setting(const struct settings *settings, const char *name)
{
    unsigned place = 0;
    while (place < settings->count && strcmp(settings->names[place], name) != 0)
        place++;
    return place;
}

pcell_expr pcell_expr_setting(pcell_graph *graph, const char *name, double value)
{
    if (!graph_is_sound(graph))
        return (pcell_expr){0};
    struct settings *settings = &graph->settings;
    if (!name || !name[0] || strlen(name) > PCELL_MAX_NAME_BYTES) {
        graph_refuse(graph, "a setting needs a name of 1 to %d bytes", PCELL_MAX_NAME_BYTES);
    } else if (find_setting(settings, name) < settings->count) {
        graph_refuse(graph, "there already is a setting named %s", name);
    } else if (settings->count == PCELL_MAX_SETTINGS) {
        graph_refuse(graph, "a graph has at most %d settings", PCELL_MAX_SETTINGS);
    } else if (!isfinite(value)) {
        graph_refuse(graph, "the setting %s must be finite", name);
    } else {
        memcpy(settings->names[settings->count], name, strlen(name) + 1);
        settings->values[settings->count] = value;
        return add_source(graph, OP_SETTING, settings->count++);
    }
    return (pcell_expr){0};
}

pcell_status settings_change(struct settings *settings, const char *name, double value)
{
    if (!name)
        return FAIL(PCELL_ERROR_ARGUMENT, "the setting's name is NULL");
    const unsigned place = find_setting(settings, name);
    if (place == settings->count)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "there is no setting named %s; in text, a 'param' line makes one", name);
    if (!isfinite(value))
        return FAIL(PCELL_ERROR_ARGUMENT, "the setting %s must be finite", name);
    settings->values[place] = value;
    return PCELL_OK;
}

pcell_status pcell_graph_set(pcell_graph *graph, const char *name, double value)
{
    TRY(pcell_graph_status(graph));
    return settings_change(&graph->settings, name, value);
}
