/* The functions of NVRTC that we call, declared here so that building needs none of its files. */
#ifndef RUNTIME_NVRTC_LIBRARY_H
#define RUNTIME_NVRTC_LIBRARY_H

#include <stddef.h>

typedef struct nvrtc_program nvrtc_program;

/* What a compilation leaves: machine code, PTX or a log. A text's size counts its terminator. */
struct nvrtc_product {
    int (*measure)(nvrtc_program *program, size_t *bytes);
    int (*copy)(nvrtc_program *program, char *content);
};

/* Each returns 0 for success. */
struct nvrtc {
    int (*version)(int *major, int *minor);
    int (*count_capabilities)(int *count);
    int (*list_capabilities)(int *rising);
    int (*create)(nvrtc_program **program, const char *text, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(nvrtc_program *program, int option_count, const char *const *options);
    int (*destroy)(nvrtc_program **program);
    struct nvrtc_product machine_code, ptx, log;
};

/* Loads it for the life of the process. NULL, with the cause described, if that fails. */
const struct nvrtc *nvrtc_library(void);

#endif
