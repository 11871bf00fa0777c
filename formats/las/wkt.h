/* The little that we need from a coordinate system in well-known text, version 1 or 2. */
#ifndef FORMATS_LAS_WKT_H
#define FORMATS_LAS_WKT_H

#include "formats/span.h"

struct wkt_summary {
    struct span name; /* Empty if there is none. */
    double unit;      /* Of x and y, in metres or radians. 0 if there is none. */
};

struct wkt_summary wkt_summarise(struct span text);

#endif
