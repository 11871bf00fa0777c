#include "compiler/pruning.h"

#include "support/memory.h"

struct fate {
    bool is_needed;
    node_id copy;
};

static void mark_needed(const struct nodes *all, enum opcode output, struct fate *fates)
{
    for (node_id id = all->count - 1; id > 0; id--) {
        fates[id].is_needed |= all->at[id].opcode == output;
        for (unsigned i = 0; i < MOST_OPERANDS && fates[id].is_needed; i++)
            fates[all->at[id].operands[i]].is_needed = true;
    }
}

static bool keep_for(const struct nodes *all, enum opcode output, struct fate *fates,
                     struct nodes *kept)
{
    mark_needed(all, output, fates);
    for (node_id id = 1; id < all->count; id++) {
        if (!fates[id].is_needed || fates[id].copy != 0)
            continue;
        struct node node = all->at[id];
        for (unsigned i = 0; i < MOST_OPERANDS; i++)
            node.operands[i] = fates[node.operands[i]].copy;
        fates[id].copy = nodes_append(kept, node);
        if (fates[id].copy == 0)
            return false;
    }
    return true;
}

pcell_status prune(const struct nodes *all, struct nodes *kept, node_id *derivatives_start)
{
    struct fate *fates = memory_zeroed(all->count, sizeof *fates);
    bool is_done = fates && keep_for(all, OP_RESIDUAL, fates, kept);
    *derivatives_start = kept->count;
    is_done = is_done && keep_for(all, OP_JACOBIAN, fates, kept);
    memory_free(fates);
    return is_done ? PCELL_OK : PCELL_ERROR_MEMORY;
}
