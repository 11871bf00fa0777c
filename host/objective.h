/* What a registration asks of the caller's objective. */
#ifndef HOST_OBJECTIVE_H
#define HOST_OBJECTIVE_H

#include "codelets/trees.h"

#include <pointcell/compile.h>
#include <pointcell/registration.h>

/* The built-in method that reads the same normals. Its clouds and its stages serve the objective.
 */
pcell_method objective_method(const pcell_objective *objective);

/* False for NULL. */
bool objective_reads(const pcell_objective *objective, pcell_pair_part part);

/* Adds the residuals and their settings to a hash. */
uint64_t objective_hash(uint64_t hash, const pcell_objective *objective);

/* For points that are centred on `origin`. */
struct objective objective_at(const pcell_objective *objective, const double origin[3]);

#endif
