/* OpenCV's small helpers. They are inline, so that they cannot displace OpenCV's own. */
#ifndef POINTCELL_CV_HELPERS_H
#define POINTCELL_CV_HELPERS_H

#include <pointcell_cv/elements.h>
#include <pointcell_cv/fills.h>
#include <pointcell_cv/images.h>
#include <pointcell_cv/matrices.h>
#include <pointcell_cv/memory.h>
#include <pointcell_cv/views.h>

#endif
