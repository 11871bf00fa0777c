/* What the values of a text file say about its columns, which were all read as doubles. */
#ifndef FORMATS_XYZ_COLUMNS_H
#define FORMATS_XYZ_COLUMNS_H

#include "formats/cloud.h"

/* For a file with no header: finds normals, colours and intensity after x, y and z. Refuses a file
 * whose first column numbers the rows, since it may or may not be x. */
pcell_status xyz_name_columns(const struct input *input, pcell_cloud *cloud);

pcell_status xyz_rename_column(struct column *column, struct span name);

/* Turns colours into bytes where they are such, because viewers read no other type. */
void xyz_narrow_colors(pcell_cloud *cloud);

#endif
