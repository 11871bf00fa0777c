/* The shelves of the files that several jobs use, within a budget. One thread manages it. */
#ifndef BATCH_STOCK_H
#define BATCH_STOCK_H

#include "batch/inputs.h"
#include "commands/shelf.h"

struct stock {
    const struct inputs *inputs;
    size_t budget_bytes;
    struct stocked *files; /* For each of the inputs. */
    size_t *kept;          /* Those of them that may have something on their shelves. */
    size_t kept_count;
    size_t latest_job;
};

/* Close it whether or not this succeeds. */
pcell_status stock_open(struct stock *stock, const struct inputs *inputs, size_t budget_bytes);
void stock_close(struct stock *stock);

/* Gives a job's venue its shelves, until they are returned. Jobs must come in ascending order.
 * Returns whether this one may have to prepare a large file, while many others wait for that. */
bool stock_lend(struct stock *stock, size_t index, struct job *job);
void stock_take_back(struct stock *stock, const struct job *job);

#endif
