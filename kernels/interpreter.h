/* Runs bytecode on planes of the type that LANE_BYTES names, a register's worth at a time. */
#ifndef KERNELS_INTERPRETER_H
#define KERNELS_INTERPRETER_H

#include "kernels/variant.h"

#define LANE_COUNT (4 * LANES / LANE_BYTES)
#include "kernels/lane_operations.h"

enum {
    REGISTER_LENGTH = REGISTER_BYTES / LANE_BYTES,
    REGISTER_VECTORS = REGISTER_LENGTH / LANE_COUNT
};

/* The evaluations that the registers hold now. */
struct stretch {
    const struct planes *planes;
    size_t first;
    size_t count;
    size_t vectors;
    lanes (*registers)[REGISTER_VECTORS];
};

INLINE void apply(enum opcode opcode, const struct instruction *instruction,
                  const struct stretch *stretch)
{
    const lanes *a = stretch->registers[instruction->operands[0]];
    const lanes *b = stretch->registers[instruction->operands[1]];
    const lanes *c = stretch->registers[instruction->operands[2]];
    lanes *result = stretch->registers[instruction->result];
    const size_t vectors = stretch->vectors;
    for (size_t i = 0; i < vectors; i++)
        result[i] = lane_operate(opcode, a[i], b[i], c[i]);
}

static void fill(const struct instruction *instruction, const struct stretch *stretch)
{
    const lanes value = lane_splat((lane_scalar)instruction->value);
    for (size_t i = 0; i < stretch->vectors; i++)
        stretch->registers[instruction->result][i] = value;
}

static size_t place_of(const struct instruction *instruction, const struct stretch *stretch)
{
    return instruction->index * stretch->planes->stride + stretch->first;
}

static void load(const struct instruction *instruction, const struct stretch *stretch,
                 const lane_scalar *from)
{
    lanes *result = stretch->registers[instruction->result];
    result[stretch->vectors - 1] = lane_splat(0);
    memcpy(result, from + place_of(instruction, stretch), stretch->count * sizeof *from);
}

static void store(const struct instruction *instruction, const struct stretch *stretch,
                  lane_scalar *to)
{
    const lanes *value = stretch->registers[instruction->operands[0]];
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): absent Jacobians have no code. */
    memcpy(to + place_of(instruction, stretch), value, stretch->count * sizeof *to);
}

/* The cheapest operations get a loop of their own, with no choice inside it. */
INLINE void execute(const struct instruction *instruction, const struct stretch *stretch)
{
    switch (instruction->opcode) {
    case OP_CONSTANT:
        fill(instruction, stretch);
        break;
    case OP_INPUT:
        load(instruction, stretch, stretch->planes->inputs);
        break;
    case OP_PARAMETER:
        load(instruction, stretch, stretch->planes->parameters);
        break;
    case OP_RESIDUAL:
        store(instruction, stretch, stretch->planes->residuals);
        break;
    case OP_JACOBIAN:
        store(instruction, stretch, stretch->planes->jacobians);
        break;
    case OP_ADD:
        apply(OP_ADD, instruction, stretch);
        break;
    case OP_SUBTRACT:
        apply(OP_SUBTRACT, instruction, stretch);
        break;
    case OP_MULTIPLY:
        apply(OP_MULTIPLY, instruction, stretch);
        break;
    default:
        apply(instruction->opcode, instruction, stretch);
    }
}

static void run_routine(const struct routine *routine, const struct planes *planes, void *scratch)
{
    if (routine->compiled) {
        routine->compiled(planes->count, planes->stride, planes->inputs, planes->parameters,
                          planes->residuals, planes->jacobians);
        return;
    }
    const struct bytecode *code = &routine->bytecode;
    const size_t length = planes->jacobians ? code->count : code->residual_count;
    for (size_t first = 0; first < planes->count; first += REGISTER_LENGTH) {
        const size_t left = planes->count - first;
        const size_t count = left < REGISTER_LENGTH ? left : REGISTER_LENGTH;
        const size_t vectors = (count + LANE_COUNT - 1) / LANE_COUNT;
        const struct stretch stretch = {planes, first, count, vectors, scratch};
        for (size_t i = 0; i < length; i++)
            execute(&code->instructions[i], &stretch);
    }
}

#endif
