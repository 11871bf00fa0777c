#include "compiler/formula.h"

#include "support/error.h"
#include "support/hash_word.h"
#include "support/memory.h"

#include <string.h>

enum { FIRST_PLACES = 1024 };

void formula_free(struct formula *formula)
{
    nodes_free(&formula->nodes);
    memory_free(formula->table);
    *formula = (struct formula){0};
}

/* Constants are told apart by their bits, so that 0 is not -0 and a NaN equals itself. */
static uint64_t value_bits(const struct node *node)
{
    uint64_t bits = 0;
    memcpy(&bits, &node->value, sizeof bits);
    return bits;
}

static bool are_the_same(const struct node *a, const struct node *b)
{
    return a->opcode == b->opcode && a->index == b->index && value_bits(a) == value_bits(b) &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static uint32_t hash_of(const struct node *node)
{
    const uint64_t words[] = {value_bits(node),  node->opcode,      node->index,
                              node->operands[0], node->operands[1], node->operands[2]};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
        hash = hash_word(hash, words[i]);
    return (uint32_t)hash;
}

/* The place that holds the node, or the empty one where it belongs. */
static node_id *place_of(const struct formula *formula, const struct node *node)
{
    uint32_t place = hash_of(node) % formula->places;
    while (formula->table[place] && !are_the_same(&formula->nodes.at[formula->table[place]], node))
        place = (place + 1) % formula->places;
    return &formula->table[place];
}

static pcell_status make_room(struct formula *formula)
{
    if (formula->nodes.count > PCELL_MAX_OPERATIONS)
        return FAIL(PCELL_ERROR_ARGUMENT, "the graph and its derivatives need over %d operations",
                    PCELL_MAX_OPERATIONS);
    if (2 * formula->nodes.count < formula->places)
        return PCELL_OK;

    formula->places = formula->places > 0 ? 2 * formula->places : FIRST_PLACES;
    memory_free(formula->table);
    formula->table = memory_zeroed(formula->places, sizeof *formula->table);
    if (!formula->table)
        return PCELL_ERROR_MEMORY;
    for (node_id id = 1; id < formula->nodes.count; id++)
        *place_of(formula, &formula->nodes.at[id]) = id;
    return PCELL_OK;
}

node_id formula_node(struct formula *formula, struct node node)
{
    if (formula->status == PCELL_OK)
        formula->status = make_room(formula);
    if (formula->status != PCELL_OK)
        return 0;
    node_id *place = place_of(formula, &node);
    if (*place == 0)
        *place = nodes_append(&formula->nodes, node);
    if (*place == 0)
        formula->status = PCELL_ERROR_MEMORY;
    return *place;
}
