#include "runtime/nvrtc.h"

#include "runtime/cached_file.h"
#include "runtime/hash.h"
#include "runtime/literals.h"
#include "runtime/nvrtc_library.h"
#include "support/error.h"
#include "support/memory.h"

#include <stdbool.h>
#include <stdio.h>

/* The text of gpu.h, which scripts/embed turns into C. */
extern const char gpu_dialect[];

static const char CACHE_NAME[] = "cuda";

struct target {
    const struct nvrtc *nvrtc;
    const struct nvrtc_product *product;
    char architecture[64]; /* As an option. */
};

enum { OPTION_COUNT = 8 };

struct options {
    const char *list[OPTION_COUNT];
};

static struct options options_for(const struct target *target)
{
    return (struct options){{
        target->architecture,
        "--pre-include=pointcell/gpu.h",
        "--device-as-default-execution-space",
        "--disable-warnings",
        /* As NVCC_FLOAT_FLAGS in cuda.am. */
        "--fmad=false",
        "--prec-div=true",
        "--prec-sqrt=true",
        "--ftz=false",
    }};
}

/* The latest that NVRTC knows, up to the GPU's own; 0 if there is none. */
static int nearest_capability(const struct nvrtc *nvrtc, int capability)
{
    enum { MOST_CAPABILITIES = 256 };
    int known[MOST_CAPABILITIES];
    int count = 0;
    if (nvrtc->count_capabilities(&count) != 0 || count > MOST_CAPABILITIES ||
        nvrtc->list_capabilities(known) != 0)
        return 0;

    int nearest = 0;
    for (int i = 0; i < count && known[i] <= capability; i++)
        nearest = known[i];
    return nearest;
}

/* Machine code is preferred, since a driver refuses the PTX of a toolkit newer than itself. */
static pcell_status choose_target(int capability, struct target *target)
{
    const struct nvrtc *nvrtc = nvrtc_library();
    if (!nvrtc)
        return PCELL_ERROR_DEVICE;
    const int nearest = nearest_capability(nvrtc, capability);
    if (nearest == 0)
        return FAIL(PCELL_ERROR_DEVICE, "this NVRTC does not compile for compute capability %d.%d",
                    capability / 10, capability % 10);

    const bool is_known = nearest == capability;
    target->nvrtc = nvrtc;
    target->product = is_known ? &nvrtc->machine_code : &nvrtc->ptx;
    snprintf(target->architecture, sizeof target->architecture, "--gpu-architecture=%s_%d",
             is_known ? "sm" : "compute", nearest);
    return PCELL_OK;
}

/* Covers all that an image depends on. */
static uint64_t key_for(const char *text, const struct target *target)
{
    int version[2] = {0, 0};
    target->nvrtc->version(&version[0], &version[1]);
    uint64_t key = hash_bytes(HASH_START, version, sizeof version);

    const struct options options = options_for(target);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        key = hash_text(key, options.list[i]);
    return hash_text(hash_text(key, gpu_dialect), text);
}

static pcell_status take(const struct nvrtc_product *product, nvrtc_program *program,
                         struct cuda_image *image)
{
    size_t bytes = 0;
    if (product->measure(program, &bytes) != 0 || bytes == 0)
        return FAIL(PCELL_ERROR_DEVICE, "NVRTC made nothing of its text");
    char *content = memory_zeroed(bytes, 1);
    if (!content)
        return PCELL_ERROR_MEMORY;
    if (product->copy(program, content) != 0) {
        memory_free(content);
        return FAIL(PCELL_ERROR_DEVICE, "NVRTC cannot hand over what it made of its text");
    }
    *image = (struct cuda_image){content, bytes};
    return PCELL_OK;
}

static pcell_status compile(nvrtc_program *program, const struct target *target,
                            struct cuda_image *image)
{
    const struct options options = options_for(target);
    if (target->nvrtc->compile(program, OPTION_COUNT, options.list) == 0)
        return take(target->product, program, image);

    struct cuda_image log;
    TRY(take(&target->nvrtc->log, program, &log));
    error_describe("its CUDA text does not build: %s", (const char *)log.content);
    memory_free(log.content);
    return PCELL_ERROR_DEVICE;
}

static pcell_status build_text(const char *text, const struct target *target,
                               struct cuda_image *image)
{
    const char *const header = gpu_dialect;
    const char *const header_name = "pointcell/gpu.h";
    nvrtc_program *program = NULL;
    if (target->nvrtc->create(&program, text, "text", 1, &header, &header_name) != 0)
        return FAIL(PCELL_ERROR_DEVICE, "NVRTC cannot create its program");
    const pcell_status status = compile(program, target, image);
    target->nvrtc->destroy(&program);
    return status;
}

static pcell_status find_or_build(const char *text, const struct target *target,
                                  struct cuda_image *image)
{
    const uint64_t key = key_for(text, target);
    image->content = cached_file_read(CACHE_NAME, key, &image->bytes);
    if (image->content)
        return PCELL_OK;
    TRY(build_text(text, target, image));
    cached_file_write(CACHE_NAME, key, image->content, image->bytes);
    return PCELL_OK;
}

pcell_status nvrtc_load(void)
{
    return nvrtc_library() ? PCELL_OK : PCELL_ERROR_DEVICE;
}

pcell_status nvrtc_compile(const char *text, int capability, struct cuda_image *image)
{
    *image = (struct cuda_image){NULL, 0};
    struct target target;
    TRY(choose_target(capability, &target));
    char *marked = literals_mark(text);
    if (!marked)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = find_or_build(marked, &target, image);
    memory_free(marked);
    return status;
}
