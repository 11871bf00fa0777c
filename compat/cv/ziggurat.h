/* Standard normal numbers by Marsaglia and Tsang's ziggurat, with OpenCV's constants and bits. */
#ifndef COMPAT_CV_ZIGGURAT_H
#define COMPAT_CV_ZIGGURAT_H

#include <stddef.h>
#include <stdint.h>

/* Returns the generator's new state. */
uint64_t draw_normals(uint64_t state, size_t count, float *normals);

#endif
