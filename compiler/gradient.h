/* Differentiation in reverse: one sweep from a result back to all the parameters. */
#ifndef COMPILER_GRADIENT_H
#define COMPILER_GRADIENT_H

#include "compiler/formula.h"

/* Adds the derivatives of `result` to the formula. Where a select does not choose a value, that
 * value adds exactly nothing to them. */
pcell_status gradient_of(struct formula *formula, node_id result, unsigned parameters,
                         node_id *derivatives);

#endif
