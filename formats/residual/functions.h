/* The functions of a residual's text. Messages from here name no place: the parser adds it. */
#ifndef FORMATS_RESIDUAL_FUNCTIONS_H
#define FORMATS_RESIDUAL_FUNCTIONS_H

#include "formats/residual/value.h"
#include "formats/span.h"

enum { MOST_ARGUMENTS = 3 };

struct call {
    struct span name;
    size_t count; /* Of the arguments. Only the first are kept, if there are too many. */
    struct value arguments[MOST_ARGUMENTS];
};

pcell_status apply_function(pcell_graph *graph, const struct call *call, struct value *result);

#endif
