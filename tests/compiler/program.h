/* A program as a plain list of statements, which the tests both run and record as a graph. */
#ifndef TESTS_COMPILER_PROGRAM_H
#define TESTS_COMPILER_PROGRAM_H

#include "tests/compiler/calculus.h"

#include <pointcell/graph.h>

enum { MOST_STATEMENTS = 2048, MOST_BLOCKS = 3, MOST_PARAMETERS = 9, MOST_RESIDUALS = 64 };

enum verb {
    CONSTANT,
    SETTING,
    INPUT,
    PARAMETER,
    CALL,
    VARIABLE,
    ASSIGN,
    IF,
    ELSE,
    ENDIF,
    RESIDUAL
};

/* A value goes by the place of the statement that made it. */
struct statement {
    enum verb verb;
    const struct rule *rule;
    unsigned arguments[MOST_ARGUMENTS]; /* For an assignment, the variable and then the value. */
    unsigned index;                     /* Of an input, a residual, or a parameter among all. */
    double number;
};

struct program {
    unsigned blocks;
    unsigned block_sizes[MOST_BLOCKS];
    unsigned parameters;
    unsigned residuals;
    unsigned length;
    struct statement statements[MOST_STATEMENTS];
};

/* Returns the statement's place. */
unsigned append(struct program *program, struct statement statement);

void add_block(struct program *program, unsigned size);

/* For pcell_graph_free(). */
pcell_graph *graph_of(const struct program *program);

/* A residual for each rule, of one block's parameters and of truths about them. */
const struct program *every_operation(void);

#endif
