/* A value that is used once is written where it is used, until its expression gets long. The others
 * get a name. */
#include "compiler/printer.h"

#include "compiler/operations.h"
#include "support/memory.h"

#include <math.h>

enum { LONGEST_EXPRESSION = 6 }; /* In operations. */

struct value {
    uint32_t uses;
    uint32_t length; /* Of its expression. */
    uint32_t name;   /* 0 if it has none. */
};

struct printer {
    struct text *text;
    const struct program *program;
    enum array_style style;
    struct value *values;
    uint32_t names;
};

static void print_expression(const struct printer *printer, node_id id);

static const struct node *node_at(const struct printer *printer, node_id id)
{
    return &printer->program->nodes.at[id];
}

/* Operators take a scalar beside a vector, but functions do not. */
static void print_constant(const struct printer *printer, double wide, bool is_argument)
{
    const double value = printer->program->in_float ? (float)wide : wide;
    if (!isfinite(value)) {
        text_print(printer->text, "%sLANE_%s", value < 0 ? "-" : "",
                   isnan(value) ? "NAN" : "INFINITY");
        return;
    }
    const bool is_spread = is_argument && printer->style == ARRAYS_IN_PLANES;
    text_add(printer->text, is_spread ? "lane_splat(" : "");
    text_literal(printer->text, value, printer->program->in_float);
    text_add(printer->text, is_spread ? ")" : "");
}

/* `least` is the weakest binding that needs no brackets here, and 0 for an argument. */
static void print_operand(const struct printer *printer, node_id id, unsigned least)
{
    const struct node *node = node_at(printer, id);
    if (printer->values[id].name != 0) {
        text_print(printer->text, "t%u", printer->values[id].name);
    } else if (node->opcode == OP_CONSTANT) {
        print_constant(printer, node->value, least == 0);
    } else {
        const bool is_bracketed = operation_of(node->opcode)->binding < least;
        text_add(printer->text, is_bracketed ? "(" : "");
        print_expression(printer, id);
        text_add(printer->text, is_bracketed ? ")" : "");
    }
}

/* Gives the block that holds number `*index`, where each parameter has `each`, and makes the index
 * count from the block's start. */
static unsigned find_block(const struct signature *signature, unsigned each, uint32_t *index)
{
    unsigned block = 0;
    while (*index >= each * signature->block_sizes[block])
        *index -= each * signature->block_sizes[block++];
    return block;
}

static void print_source(const struct printer *printer, const struct node *node)
{
    const char *array = node->opcode == OP_INPUT ? "inputs" : "parameters";
    uint32_t index = node->index;
    if (printer->style == ARRAYS_IN_PLANES) {
        text_print(printer->text, "lane_load(%s + %u * stride)", array, index);
    } else if (printer->style == ARRAYS_BY_BLOCK && node->opcode == OP_PARAMETER) {
        const unsigned block = find_block(&printer->program->signature, 1, &index);
        text_print(printer->text, "%s[%u][%u]", array, block, index);
    } else {
        text_print(printer->text, "%s[%u]", array, index);
    }
}

static void print_call(const struct printer *printer, const struct node *node)
{
    const struct operation *operation = operation_of(node->opcode);
    text_print(printer->text, "%s(", operation->code);
    for (unsigned i = 0; i < operation->arity; i++) {
        text_add(printer->text, i > 0 ? ", " : "");
        print_operand(printer, node->operands[i], 0);
    }
    text_add(printer->text, ")");
}

static void print_expression(const struct printer *printer, node_id id)
{
    const struct node *node = node_at(printer, id);
    const struct operation *operation = operation_of(node->opcode);
    if (operation->arity == 0) {
        print_source(printer, node);
    } else if (operation->binding == BINDS_CALL) {
        print_call(printer, node);
    } else if (operation->arity == 1) {
        text_add(printer->text, operation->code);
        print_operand(printer, node->operands[0], BINDS_CALL);
    } else {
        /* Compilers warn of logic that relies on precedence. */
        const unsigned least = operation->binding == BINDS_LOGIC ? BINDS_SUM : operation->binding;
        print_operand(printer, node->operands[0], least);
        text_print(printer->text, " %s ", operation->code);
        print_operand(printer, node->operands[1], least + 1);
    }
}

static void print_output(const struct printer *printer, const struct node *node)
{
    const char *array = node->opcode == OP_RESIDUAL ? "residuals" : "jacobians";
    const bool in_planes = printer->style == ARRAYS_IN_PLANES;
    if (in_planes)
        text_print(printer->text, "    lane_store(%s + %u * stride, ", array, node->index);
    else
        text_print(printer->text, "    %s[%u] = ", array, node->index);
    print_operand(printer, node->operands[0], 0);
    text_add(printer->text, in_planes ? ");\n" : ";\n");
}

static void name_if_needed(struct printer *printer, node_id id)
{
    const struct node *node = node_at(printer, id);
    const struct operation *operation = operation_of(node->opcode);
    struct value *value = &printer->values[id];
    value->length = 1;
    for (unsigned i = 0; i < operation->arity; i++)
        value->length += printer->values[node->operands[i]].length;
    if (value->uses == 1 && value->length < LONGEST_EXPRESSION)
        return;

    text_print(printer->text, "    const %s t%u = ", operation->gives_truth ? "lane_mask" : "lanes",
               ++printer->names);
    print_expression(printer, id);
    text_add(printer->text, ";\n");
    *value = (struct value){.name = printer->names};
}

static void print_statement(struct printer *printer, node_id id)
{
    const struct node *node = node_at(printer, id);
    if (node->opcode != OP_RESIDUAL && node->opcode != OP_JACOBIAN) {
        if (node->opcode != OP_CONSTANT)
            name_if_needed(printer, id);
    } else if (node->opcode == OP_RESIDUAL || printer->style != ARRAYS_BY_BLOCK) {
        print_output(printer, node);
    }
}

static void print_jacobian_block(const struct printer *printer, unsigned block)
{
    const struct program *program = printer->program;
    text_print(printer->text, "    if (jacobians[%u]) {\n", block);
    text_print(printer->text, "        double *block = jacobians[%u];\n", block);
    for (node_id id = program->derivatives_start; id < program->nodes.count; id++) {
        const struct node *node = node_at(printer, id);
        uint32_t index = node->index;
        if (node->opcode != OP_JACOBIAN ||
            find_block(&program->signature, program->signature.residuals, &index) != block)
            continue;
        text_print(printer->text, "        block[%u] = ", index);
        print_operand(printer, node->operands[0], 0);
        text_add(printer->text, ";\n");
    }
    text_add(printer->text, "    }\n");
}

/* Keeps compilers from warning of an array that is not read. */
static void print_if_unread(const struct printer *printer, enum opcode opcode, const char *array)
{
    for (node_id id = 1; id < printer->program->nodes.count; id++)
        if (node_at(printer, id)->opcode == opcode)
            return;
    text_print(printer->text, "    (void)%s;\n", array);
}

void print_body(struct text *text, const struct program *program, enum array_style style)
{
    const struct nodes *nodes = &program->nodes;
    struct printer printer = {text, program, style,
                              .values = memory_zeroed(nodes->count, sizeof(struct value))};
    if (!printer.values) {
        text->has_failed = true;
        return;
    }
    for (node_id id = 1; id < nodes->count; id++)
        for (unsigned i = 0; i < MOST_OPERANDS; i++)
            printer.values[nodes->at[id].operands[i]].uses++;

    text_add(text, "{\n");
    print_if_unread(&printer, OP_INPUT, "inputs");
    print_if_unread(&printer, OP_PARAMETER, "parameters");
    for (node_id id = 1; id < program->derivatives_start; id++)
        print_statement(&printer, id);
    text_add(text, "    if (!jacobians)\n        return;\n\n");
    for (node_id id = program->derivatives_start; id < nodes->count; id++)
        print_statement(&printer, id);
    for (unsigned block = 0; style == ARRAYS_BY_BLOCK && block < program->signature.blocks; block++)
        print_jacobian_block(&printer, block);
    text_add(text, "}\n");
    memory_free(printer.values);
}
