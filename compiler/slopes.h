/* The derivative of each operation. */
#ifndef COMPILER_SLOPES_H
#define COMPILER_SLOPES_H

#include "compiler/formula.h"

/* How fast the node `result` changes with its operand number `which`. It gives a number, and is
 * not a select. */
node_id slope_of(struct formula *formula, node_id result, unsigned which);

#endif
