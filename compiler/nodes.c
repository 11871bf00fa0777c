#include "compiler/nodes.h"

#include "support/memory.h"

enum { FIRST_ROOM = 256 };

static bool grow(struct nodes *nodes)
{
    const uint32_t room = nodes->room > 0 ? 2 * nodes->room : FIRST_ROOM;
    struct node *grown = memory_resize(nodes->at, room, sizeof *grown);
    if (!grown)
        return false;
    nodes->at = grown;
    nodes->room = room;
    return true;
}

node_id nodes_append(struct nodes *nodes, struct node node)
{
    if (nodes->count == nodes->room && !grow(nodes))
        return 0;
    if (nodes->count == 0)
        nodes->at[nodes->count++] = (struct node){0};
    nodes->at[nodes->count] = node;
    return nodes->count++;
}

void nodes_free(struct nodes *nodes)
{
    memory_free(nodes->at);
    *nodes = (struct nodes){0};
}
