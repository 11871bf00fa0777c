/* The numbers that describe a depth camera. */
#ifndef FORMATS_INTRINSICS_H
#define FORMATS_INTRINSICS_H

#include <pointcell/files.h>

/* Why no camera can have these, or NULL if one can. */
const char *intrinsics_fault(const pcell_intrinsics *camera);

#endif
