/* The name and unit of a LAS file's coordinate system, from its GeoTIFF keys or its WKT. */
#ifndef FORMATS_LAS_COORDINATE_SYSTEM_H
#define FORMATS_LAS_COORDINATE_SYSTEM_H

#include "formats/cloud.h"

/* Sets the cloud's `coordinate_system` and `unit`. What makes no sense counts as not stated. */
void las_name_coordinate_system(pcell_cloud *cloud);

/* The length on the ground, at most, of the unit with this name. Any other is taken for a metre. */
double las_unit_in_metres(const char *name);

#endif
