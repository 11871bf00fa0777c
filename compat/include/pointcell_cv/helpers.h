/* OpenCV's small helpers. They are inline, so that they cannot displace OpenCV's own. */
#ifndef POINTCELL_CV_HELPERS_H
#define POINTCELL_CV_HELPERS_H

#include <pointcell_cv/headers.h>

#endif
