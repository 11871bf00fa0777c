/* Kernel texts compiled for CUDA while the program runs. This needs neither a GPU nor a build with
 * CUDA: NVIDIA's NVRTC is loaded when it is first asked for. */
#ifndef RUNTIME_NVRTC_H
#define RUNTIME_NVRTC_H

#include <pointcell/status.h>

#include <stddef.h>

struct cuda_image {
    void *content; /* For memory_free(). */
    size_t bytes;
};

/* Fails, and says why, if NVRTC cannot be loaded. */
pcell_status nvrtc_load(void);

/* Compiles a text in the dialect of gpu.h, or finds it in the cache. `capability` is the GPU's: 90
 * for 9.0. The image is machine code, or PTX for a GPU that is newer than NVRTC. */
pcell_status nvrtc_compile(const char *text, int capability, struct cuda_image *image);

#endif
