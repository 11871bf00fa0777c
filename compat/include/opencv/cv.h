/* All of pointcell's functions in the style of OpenCV's C API. docs/cv.md lists them. */
#ifndef POINTCELL_CV_CV_H
#define POINTCELL_CV_CV_H

#include <opencv2/calib3d/calib3d_c.h>
#include <opencv2/core/core_c.h>
#include <opencv2/legacy/legacy.hpp>
#include <pointcell_cv/descriptors.h>
#include <pointcell_cv/icp.h>

#endif
