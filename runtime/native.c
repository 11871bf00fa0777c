#include "runtime/native.h"

#include "runtime/cached_file.h"
#include "runtime/hash.h"
#include "runtime/system_compiler.h"
#include "support/error.h"
#include "support/memory.h"

#include <dlfcn.h>
#include <sys/utsname.h>

static const char CACHE[] = "native";

/* Machines of several kinds may share a home folder. Which compiler it was makes no difference to
 * the results. */
static uint64_t key_of(const char *text, pcell_isa isa)
{
    struct utsname system = {0};
    uname(&system);
    uint64_t key = hash_text(HASH_START, system.machine);
    key = hash_text(key, pcell_version());
    key = hash_text(key, pcell_isa_name(isa));
    return hash_text(key, text);
}

/* The loader ignores the seal at the file's end. */
static pcell_status load_cached(uint64_t key, struct native *native)
{
    char path[CACHE_PATH_BYTES];
    if (!cached_file_find(CACHE, key, path))
        return FAIL(PCELL_ERROR_SYSTEM, "the compiled code cannot be kept in the cache folder");
    native->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *function = native->library ? dlsym(native->library, NATIVE_FUNCTION) : NULL;
    if (!function) {
        error_describe("the compiled code cannot be loaded: %s", dlerror());
        native_unload(native);
        return PCELL_ERROR_SYSTEM;
    }
    memcpy(&native->function, &function, sizeof function);
    return PCELL_OK;
}

pcell_status native_load(const char *text, pcell_isa isa, struct native *native)
{
    *native = (struct native){0};
    const uint64_t key = key_of(text, isa);
    if (load_cached(key, native) == PCELL_OK)
        return PCELL_OK;

    char folder[CACHE_FOLDER_BYTES];
    if (!cache_find(CACHE, NULL, folder))
        return FAIL(PCELL_ERROR_SYSTEM, "there is no private folder with room for compiled code");
    struct bytes library;
    TRY(system_compile(text, isa, folder, &library));
    cached_file_write(CACHE, key, library.at, library.count);
    memory_free(library.at);
    return load_cached(key, native);
}

void native_unload(struct native *native)
{
    if (native->library)
        dlclose(native->library);
    *native = (struct native){0};
}
