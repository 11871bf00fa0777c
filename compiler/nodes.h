/* Operations in a list, each after its operands. */
#ifndef COMPILER_NODES_H
#define COMPILER_NODES_H

#include "kernels/bytecode.h"

#include <pointcell/graph.h>

#include <stdbool.h>

/* A place in the list. 0 stands for no node, and the list starts with an empty one. */
typedef uint32_t node_id;

struct node {
    enum opcode opcode;
    node_id operands[MOST_OPERANDS];
    uint32_t index;  /* Of an input, a parameter, a setting, a variable or an output. */
    uint32_t branch; /* In a graph: the branch that made it, or 0. */
    double value;    /* Of a constant. A truth is 1 or 0. */
};

struct nodes {
    struct node *at;
    uint32_t count;
    uint32_t room;
};

/* Returns 0 if memory ran out. The list may move. */
node_id nodes_append(struct nodes *nodes, struct node node);

void nodes_free(struct nodes *nodes);

/* How many numbers an evaluation takes and gives. */
struct signature {
    unsigned inputs;
    unsigned parameters;
    unsigned residuals;
    unsigned blocks;
    unsigned block_sizes[PCELL_MAX_PARAMETERS];
};

#endif
