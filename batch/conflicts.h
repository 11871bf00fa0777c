/* Jobs run in any order, and again after a kill. So none may write a file that any job reads, or
 * that another writes. */
#ifndef BATCH_CONFLICTS_H
#define BATCH_CONFLICTS_H

#include "batch/inputs.h"

/* Gives each job that would a refusal. Fails if the batch's own output, which may be NULL, would.
 */
pcell_status refuse_conflicts(struct job_list *list, const struct inputs *inputs,
                              const char *own_output);

#endif
