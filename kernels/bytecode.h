/* The operations of an expression graph, and the two forms in which the CPU runs one. */
#ifndef KERNELS_BYTECODE_H
#define KERNELS_BYTECODE_H

#include <stddef.h>
#include <stdint.h>

enum opcode {
    OP_NONE,

    /* Without operands. Only a graph has the last two. */
    OP_CONSTANT,
    OP_INPUT,
    OP_PARAMETER,
    OP_SETTING,
    OP_VARIABLE,

    /* These write their operand to an output. */
    OP_RESIDUAL,
    OP_JACOBIAN,

    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,

    OP_ABS,
    OP_ACOS,
    OP_ASIN,
    OP_ATAN,
    OP_ATAN2,
    OP_CBRT,
    OP_CEIL,
    OP_COS,
    OP_COSH,
    OP_EXP,
    OP_EXP2,
    OP_FLOOR,
    OP_LOG,
    OP_LOG2,
    OP_POW,
    OP_SIN,
    OP_SINH,
    OP_SQRT,
    OP_TAN,
    OP_TANH,

    OP_LESS,
    OP_AT_MOST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_ISFINITE,
    OP_ISINF,
    OP_ISNAN,
    OP_ISNORMAL,
    OP_AND,
    OP_OR,
    OP_NOT,

    OP_SELECT,
    OPCODE_COUNT
};

enum { MOST_OPERANDS = 3 };

/* The result and the operands are registers. An operand that is not used is register 0. */
struct instruction {
    enum opcode opcode;
    uint32_t result;
    uint32_t operands[MOST_OPERANDS];
    uint32_t index; /* Of an input, a parameter or an output. */
    double value;   /* Of a constant. */
};

struct bytecode {
    struct instruction *instructions;
    size_t count;
    size_t residual_count; /* The first so many give the residuals. */
    size_t registers;
};

/* `count` evaluations, in float or in double. An array's planes are `stride` numbers apart. */
struct planes {
    size_t count;
    size_t stride;
    const void *inputs;
    const void *parameters;
    void *residuals;
    void *jacobians; /* May be NULL. */
};

typedef void compiled_planes(size_t count, size_t stride, const void *inputs,
                             const void *parameters, void *residuals, void *jacobians);

/* One of the two is empty. */
struct routine {
    compiled_planes *compiled;
    struct bytecode bytecode;
};

/* What a register holds: enough to hide the cost of decoding an instruction. */
enum { REGISTER_BYTES = 512 };

static inline size_t routine_scratch_bytes(const struct routine *routine)
{
    return routine->bytecode.registers * REGISTER_BYTES;
}

/* The scratch is aligned to a cache line. */
typedef void routine_kernel(const struct routine *routine, const struct planes *planes,
                            void *scratch);

#endif
