/* The core, by its name in OpenCV 1. */
#ifndef POINTCELL_CV_CXCORE_H
#define POINTCELL_CV_CXCORE_H

#include <opencv2/core/core_c.h>

#endif
