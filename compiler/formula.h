/* Operations with no repeats: asking for one that is there already gives its node. After a
 * failure, every call gives 0 and `status` has the cause. */
#ifndef COMPILER_FORMULA_H
#define COMPILER_FORMULA_H

#include "compiler/nodes.h"

struct formula {
    struct nodes nodes;
    node_id *table; /* By hash, with open addressing. */
    uint32_t places;
    pcell_status status;
};

void formula_free(struct formula *formula);

/* The node just as it is given. */
node_id formula_node(struct formula *formula, struct node node);

static inline node_id formula_constant(struct formula *formula, double value)
{
    return formula_node(formula, (struct node){OP_CONSTANT, .value = value});
}

/* An input or a parameter. */
static inline node_id formula_source(struct formula *formula, enum opcode opcode, uint32_t index)
{
    return formula_node(formula, (struct node){opcode, .index = index});
}

static inline void formula_output(struct formula *formula, enum opcode opcode, uint32_t index,
                                  node_id value)
{
    formula_node(formula, (struct node){opcode, .operands = {value}, .index = index});
}

#endif
