/* What a round that is spread over ranks needs of its call. */
#ifndef RUNTIME_CALL_H
#define RUNTIME_CALL_H

#include "runtime/round.h"

/* Has an open call run only these segments. */
void call_confine(pcell_call *call, struct run run);

const struct round *call_round(const pcell_call *call);

/* Param and mailbox. `answers`, unless NULL, receives those of the segments that have run. */
pcell_status call_run(pcell_call *call, const void *params, const pcell_binding *bindings,
                      uint64_t *answers);

#endif
