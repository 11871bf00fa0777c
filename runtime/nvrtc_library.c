#include "runtime/nvrtc_library.h"

#include "support/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct nvrtc nvrtc;
static char failure[ERROR_MESSAGE_BYTES];

static void *open_library(void)
{
    static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so",
                                        "/usr/local/cuda/lib64/libnvrtc.so"};
    const char *chosen = secure_getenv("POINTCELL_NVRTC");
    if (chosen && chosen[0])
        return dlopen(chosen, RTLD_NOW | RTLD_LOCAL);

    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof names / sizeof names[0]; i++)
        library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    return library;
}

static bool find_functions(void *library)
{
    const struct {
        const char *name;
        void *place;
    } functions[] = {
        {"nvrtcVersion", &nvrtc.version},
        {"nvrtcGetNumSupportedArchs", &nvrtc.count_capabilities},
        {"nvrtcGetSupportedArchs", &nvrtc.list_capabilities},
        {"nvrtcCreateProgram", &nvrtc.create},
        {"nvrtcCompileProgram", &nvrtc.compile},
        {"nvrtcDestroyProgram", &nvrtc.destroy},
        {"nvrtcGetCUBINSize", &nvrtc.machine_code.measure},
        {"nvrtcGetCUBIN", &nvrtc.machine_code.copy},
        {"nvrtcGetPTXSize", &nvrtc.ptx.measure},
        {"nvrtcGetPTX", &nvrtc.ptx.copy},
        {"nvrtcGetProgramLogSize", &nvrtc.log.measure},
        {"nvrtcGetProgramLog", &nvrtc.log.copy},
    };
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++) {
        const void *function = dlsym(library, functions[i].name);
        if (!function)
            return false;
        memcpy(functions[i].place, &function, sizeof function);
    }
    return true;
}

static void load(void)
{
    void *library = open_library();
    if (!library || !find_functions(library))
        snprintf(failure, sizeof failure, "%s", dlerror());
}

const struct nvrtc *nvrtc_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!failure[0])
        return &nvrtc;
    error_describe("its text needs NVRTC to run on CUDA: install that part of the CUDA toolkit, "
                   "or set POINTCELL_NVRTC to the path of libnvrtc.so (%s)",
                   failure);
    return NULL;
}
