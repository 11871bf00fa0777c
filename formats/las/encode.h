/* Turning a job's rows into LAS points, and counting what the header must say of them. */
#ifndef FORMATS_LAS_ENCODE_H
#define FORMATS_LAS_ENCODE_H

#include "formats/las/plan.h"

/* Shows the points, which are the finite rows, in order. `returns` gets the number of first
 * returns, of second ones, and so on. */
pcell_status las_encode(const struct las_plan *plan, const struct export_job *job,
                        file_visitor *visit, void *context, uint64_t returns[LAS_RETURNS]);

/* What a reader will make of a coordinate. */
double las_round_coordinate(struct packing axis, double coordinate);

#endif
