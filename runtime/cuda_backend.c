/* CUDA devices, through the CUDA runtime that StarPU is linked to. StarPU makes a worker's device
 * current before each of its tasks. */
#include "runtime/backend.h"
#include "runtime/cuda_status.h"
#include "runtime/nvrtc.h"
#include "support/error.h"
#include "support/memory.h"

#include <cuda_runtime_api.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

struct kernel {
    struct cuda_image compiled; /* Empty if the codelet brought its own. */
    cudaLibrary_t library;
    cudaKernel_t function;
    size_t parameter_count;
    size_t parameter_bytes[MOST_ARGUMENTS + 1]; /* One more, to notice that there are too many. */
};

/* ---- Devices ---- */

static pcell_status describe(int number, struct backend_device *device)
{
    struct cudaDeviceProp properties;
    int version = 0;
    TRY(checked(cudaGetDeviceProperties(&properties, number), "describe a device"));
    TRY(checked(cudaDriverGetVersion(&version), "tell its driver's version"));

    *device = (struct backend_device){.largest_buffer_bytes = properties.totalGlobalMem};
    pcell_device *description = &device->description;
    pcell_device_init(description);
    description->kind = PCELL_DEVICE_CUDA;
    description->threads = (unsigned)properties.multiProcessorCount;
    description->memory_bytes = properties.totalGlobalMem;
    snprintf(description->name, sizeof description->name, "%.*s", (int)sizeof description->name - 1,
             properties.name);
    snprintf(device->driver, sizeof device->driver, "CUDA %d.%d", version / 1000,
             version % 1000 / 10);
    _Static_assert(sizeof properties.uuid == UUID_BYTES, "a UUID has one size");
    memcpy(device->uuid, &properties.uuid, UUID_BYTES);
    return PCELL_OK;
}

static void add_versions_to_error(void)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        error_describe("is a driver installed?");
    else
        error_describe("%s; the driver is for CUDA %d.%d, and this build for %d.%d",
                       pcell_last_error(), driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
                       CUDART_VERSION % 1000 / 10);
}

static size_t discover(struct backend_device *devices, size_t room)
{
    int count = 0;
    if (checked(cudaGetDeviceCount(&count), "list its devices") != PCELL_OK) {
        add_versions_to_error();
        return 0;
    }
    if (count > STARPU_MAXCUDADEVS)
        count = STARPU_MAXCUDADEVS;

    /* A device's place in the list is its number, so the list can have no gap. */
    int found = 0;
    while (found < count && (size_t)found < room && describe(found, &devices[found]) == PCELL_OK)
        found++;
    return (size_t)found;
}

static pcell_status check_memory(int number)
{
    enum { BYTES_TO_MEASURE_THE_BUS = 128 << 20 };
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    TRY(checked(cudaSetDevice(number), "open it"));
    TRY(checked(cudaMemGetInfo(&free_bytes, &total_bytes), "open it"));
    if (free_bytes < BYTES_TO_MEASURE_THE_BUS)
        return FAIL(PCELL_ERROR_DEVICE, "it has only %zu MB free", free_bytes >> 20);
    return PCELL_OK;
}

/* Another program may have the card to itself, or all of its memory. */
static pcell_status check_ready(size_t place)
{
    int callers_device = 0;
    cudaGetDevice(&callers_device);
    const pcell_status status = check_memory((int)place);
    if (callers_device != (int)place)
        cudaSetDevice(callers_device);
    return status;
}

static bool is_same_device(int starpu_device, size_t place)
{
    return (size_t)starpu_device == place;
}

/* ---- Kernels ---- */

/* CUDA tells their number only by refusing the one after the last. */
static void list_parameters(struct kernel *kernel)
{
    size_t count = 0;
    size_t offset = 0;
    while (count <= MOST_ARGUMENTS &&
           cudaFuncGetParamInfo(kernel->function, count, &offset,
                                &kernel->parameter_bytes[count]) == cudaSuccess)
        count++;
    cudaGetLastError();
    kernel->parameter_count = count;
}

static pcell_status compile(const char *text, int number, struct cuda_image *image)
{
    struct cudaDeviceProp properties;
    TRY(checked(cudaGetDeviceProperties(&properties, number), "describe a device"));
    return nvrtc_compile(text, 10 * properties.major + properties.minor, image);
}

static pcell_status load(const pcell_codelet *codelet, int number, struct kernel *kernel)
{
    if (!codelet->cuda_image)
        TRY(compile(codelet->gpu, number, &kernel->compiled));
    const void *image = codelet->cuda_image ? codelet->cuda_image : kernel->compiled.content;
    TRY(checked(cudaLibraryLoadData(&kernel->library, image, NULL, NULL, 0, NULL, NULL, 0),
                "load the image"));
    TRY(checked(cudaLibraryGetKernel(&kernel->function, kernel->library, codelet->name),
                "find a kernel of that name in the image"));

    /* Loading is lazy. Asking this brings the code onto the device, or shows that none fits it. */
    struct cudaFuncAttributes attributes;
    TRY(checked(cudaFuncGetAttributes(&attributes, kernel->function), "load the kernel"));
    if (codelet->group_size > (size_t)attributes.maxThreadsPerBlock)
        return FAIL(PCELL_ERROR_DEVICE, "its work-groups have %zu threads, but CUDA allows it %d",
                    codelet->group_size, attributes.maxThreadsPerBlock);
    list_parameters(kernel);
    return PCELL_OK;
}

static void release(void *built)
{
    struct kernel *kernel = built;
    if (kernel->library)
        cudaLibraryUnload(kernel->library);
    memory_free(kernel->compiled.content);
    memory_free(kernel);
}

static pcell_status build(const pcell_codelet *codelet, int starpu_device, void **built)
{
    struct kernel *kernel = memory_zeroed(1, sizeof *kernel);
    if (!kernel)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = load(codelet, starpu_device, kernel);
    if (status == PCELL_OK)
        *built = kernel;
    else
        release(kernel);
    return status;
}

/* Unlike OpenCL, CUDA copies whatever the kernel declares from wherever the arguments point. */
static pcell_status check_arguments(const struct kernel *kernel, const struct launch *launch)
{
    if (kernel->parameter_count > launch->argument_count)
        return FAIL(PCELL_ERROR_DEVICE, "its CUDA kernel takes more than the %u arguments it gets",
                    launch->argument_count);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (kernel->parameter_bytes[i] != launch->argument_bytes[i])
            return FAIL(PCELL_ERROR_DEVICE,
                        "its CUDA kernel takes %zu bytes as argument %zu, but gets %zu",
                        kernel->parameter_bytes[i], i, launch->argument_bytes[i]);
    }
    return PCELL_OK;
}

static pcell_status launch_kernel(struct launch *launch)
{
    const struct kernel *kernel = launch->kernel;
    TRY(check_arguments(kernel, launch));
    if (launch->groups > INT_MAX)
        return FAIL(PCELL_ERROR_DEVICE, "CUDA cannot launch %zu work-groups", launch->groups);

    const dim3 grid = {(unsigned)launch->groups, 1, 1};
    const dim3 block = {(unsigned)launch->group_size, 1, 1};
    return checked(cudaLaunchKernel(kernel->function, grid, block, launch->arguments, 0,
                                    starpu_cuda_get_local_stream()),
                   "launch the kernel");
}

static pcell_status finish(void)
{
    return checked(cudaStreamSynchronize(starpu_cuda_get_local_stream()), "finish the kernel");
}

/* ---- Copies ---- */

static char *address_in(device_memory memory, size_t offset)
{
    return (char *)memory + offset; /* NOLINT(performance-no-int-to-ptr): StarPU's choice. */
}

/* The thread's own stream does not wait for StarPU's, and needs no creating or destroying. */
static pcell_status copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction)
{
    TRY(checked(cudaMemcpyAsync(to, from, bytes, direction, cudaStreamPerThread), "start a copy"));
    return checked(cudaStreamSynchronize(cudaStreamPerThread), "finish a copy");
}

static pcell_status send_bytes(device_memory to, size_t offset, const void *from, size_t bytes)
{
    return copy(address_in(to, offset), from, bytes, cudaMemcpyHostToDevice);
}

static pcell_status receive_bytes(void *to, device_memory from, size_t offset, size_t bytes)
{
    return copy(to, address_in(from, offset), bytes, cudaMemcpyDeviceToHost);
}

const struct backend cuda_backend = {
    .kind = PCELL_DEVICE_CUDA,
    .name = "CUDA",
    .worker_type = STARPU_CUDA_WORKER,
    .discover = discover,
    .check_ready = check_ready,
    .is_same_device = is_same_device,
    .build = build,
    .launch = launch_kernel,
    .finish = finish,
    .send = send_bytes,
    .receive = receive_bytes,
    .release = release,
};
