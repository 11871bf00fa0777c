/* What each operation takes and gives, and how it is written. */
#ifndef COMPILER_OPERATIONS_H
#define COMPILER_OPERATIONS_H

#include "kernels/bytecode.h"

#include <stdbool.h>

/* How tightly an operator holds its operands in C. */
enum binding {
    BINDS_LOGIC = 1,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_CALL
};

struct operation {
    const char *name; /* For pcell_expr_call(); NULL if it cannot be called. */
    const char *code; /* An operator of C, or a function of kernels/lanes.h. */
    enum binding binding;
    unsigned arity;
    bool takes_truths;
    bool gives_truth;
    bool commutes;
    bool needs_math; /* The function is in kernels/lane_math.h. */
};

const struct operation *operation_of(enum opcode opcode);

/* The operation with this name and arity, or else one with the name, or else OP_NONE. */
enum opcode operation_find(const char *name, size_t arity);

#endif
