/* The pairs that a registration ends with, over all the points of both clouds. */
#ifndef COMMANDS_PAIR_LIST_H
#define COMMANDS_PAIR_LIST_H

#include "commands/messages.h"

#include <pointcell/registration.h>

struct pair_list {
    pcell_correspondence *items; /* One for each source row. The caller frees them. */
    size_t count;                /* 0 if the run had too few points to choose a reach. */
};

enum exit_status find_pairs(pcell_lease *lease, pcell_points source, pcell_points target,
                            const pcell_registration *result, struct pair_list *pairs);

/* Writes the source row, target row, distance and residual of each row that has a partner. */
enum exit_status write_pairs(const char *path, struct pair_list pairs);

#endif
