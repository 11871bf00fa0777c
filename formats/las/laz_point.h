/* Between a point as LAS stores it and as LASzip's API takes it. */
#ifndef FORMATS_LAS_LAZ_POINT_H
#define FORMATS_LAS_LAZ_POINT_H

#include "formats/las/fields.h"

#include <laszip/laszip_api.h>

void laz_point_to_row(const laszip_point_struct *point, struct las_layout layout, char *row);
void laz_point_from_row(laszip_point_struct *point, struct las_layout layout, const char *row);

#endif
