/* A register is free again after its value's last use, so that few are needed and they stay in the
 * cache. An instruction may write to one that it reads. */
#include "compiler/assemble.h"

#include "support/memory.h"

struct value {
    node_id last_use;
    uint32_t home;      /* Its register. */
    node_id next_spent; /* In the list of values whose registers are free. */
};

struct allocator {
    struct value *values;
    node_id first_spent;
    uint32_t registers;
};

static void release_if_spent(struct allocator *allocator, node_id id, node_id now)
{
    struct value *value = &allocator->values[id];
    if (id == 0 || value->last_use != now)
        return;
    value->last_use = 0;
    value->next_spent = allocator->first_spent;
    allocator->first_spent = id;
}

static uint32_t take_register(struct allocator *allocator)
{
    if (allocator->first_spent == 0)
        return allocator->registers++;
    const struct value *spent = &allocator->values[allocator->first_spent];
    allocator->first_spent = spent->next_spent;
    return spent->home;
}

static struct instruction translate(struct allocator *allocator, const struct node *node,
                                    node_id id)
{
    struct instruction instruction = {node->opcode, .index = node->index, .value = node->value};
    for (unsigned i = 0; i < MOST_OPERANDS; i++) {
        instruction.operands[i] = allocator->values[node->operands[i]].home;
        release_if_spent(allocator, node->operands[i], id);
    }
    if (allocator->values[id].last_use != 0)
        instruction.result = allocator->values[id].home = take_register(allocator);
    return instruction;
}

pcell_status assemble(const struct program *program, struct bytecode *code)
{
    const struct nodes *nodes = &program->nodes;
    *code = (struct bytecode){
        .instructions = memory_zeroed(nodes->count - 1, sizeof *code->instructions),
        .count = nodes->count - 1,
        .residual_count = program->derivatives_start - 1,
    };
    if (!code->instructions)
        return PCELL_ERROR_MEMORY;
    struct allocator allocator = {.values = memory_zeroed(nodes->count, sizeof(struct value))};
    if (!allocator.values)
        return PCELL_ERROR_MEMORY;

    for (node_id id = 1; id < nodes->count; id++)
        for (unsigned i = 0; i < MOST_OPERANDS; i++)
            allocator.values[nodes->at[id].operands[i]].last_use = id;
    for (node_id id = 1; id < nodes->count; id++)
        code->instructions[id - 1] = translate(&allocator, &nodes->at[id], id);
    code->registers = allocator.registers;
    memory_free(allocator.values);
    return PCELL_OK;
}
