#include "tests/compiler/opencl.h"

#include <CL/cl.h>

enum { MOST_PLATFORMS = 16, GROUP_SIZE = 32 };

#define assert_cl(call) ck_assert_int_eq(call, CL_SUCCESS)

struct session {
    cl_device_id device;
    cl_context context;
    cl_program program;
    cl_kernel kernel;
};

static cl_device_id first_device(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    assert_cl(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    cl_device_id device = NULL;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    ck_assert_ptr_nonnull(device);
    return device;
}

static void build(const struct session *session)
{
    const char *options = "-cl-fp32-correctly-rounded-divide-sqrt";
    if (clBuildProgram(session->program, 1, &session->device, options, NULL, NULL) == CL_SUCCESS)
        return;
    static char log[1 << 16];
    clGetProgramBuildInfo(session->program, session->device, CL_PROGRAM_BUILD_LOG, sizeof log, log,
                          NULL);
    ck_abort_msg("the text does not build: %.1500s", log);
}

static struct session open_session(const char *text, const char *name)
{
    struct session session = {.device = first_device()};
    cl_int status = CL_SUCCESS;
    session.context = clCreateContext(NULL, 1, &session.device, NULL, NULL, &status);
    assert_cl(status);
    session.program = clCreateProgramWithSource(session.context, 1, &text, NULL, &status);
    assert_cl(status);
    build(&session);
    session.kernel = clCreateKernel(session.program, name, &status);
    assert_cl(status);
    return session;
}

static void close_session(struct session session)
{
    clReleaseKernel(session.kernel);
    clReleaseProgram(session.program);
    clReleaseContext(session.context);
}

void build_in_opencl(const char *text, const char *name)
{
    close_session(open_session(text, name));
}

/* With the value after its end, which shows a stray write and keeps a buffer from being empty. */
static size_t bytes_of(struct table table)
{
    return (table.rows * table.columns + 1) * sizeof *table.values;
}

static cl_mem bind(const struct session *session, cl_uint argument, struct table table)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(session->context, CL_MEM_COPY_HOST_PTR, bytes_of(table),
                                   table.values, &status);
    assert_cl(status);
    assert_cl(clSetKernelArg(session->kernel, argument, sizeof(cl_mem), &buffer));
    return buffer;
}

void run_in_opencl(const char *text, const char *name, struct samples samples,
                   struct results results)
{
    const struct session session = open_session(text, name);
    const struct table tables[] = {samples.inputs, samples.parameters, results.residuals,
                                   results.jacobians};
    const cl_ulong count = samples.inputs.rows;
    assert_cl(clSetKernelArg(session.kernel, 0, sizeof count, &count));
    cl_mem buffers[COUNT_OF(tables)];
    for (cl_uint i = 0; i < COUNT_OF(tables); i++)
        buffers[i] = bind(&session, 1 + i, tables[i]);

    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(session.context, session.device, 0, &status);
    assert_cl(status);
    const size_t group = GROUP_SIZE;
    const size_t threads = (count / group + 1) * group;
    assert_cl(
        clEnqueueNDRangeKernel(queue, session.kernel, 1, NULL, &threads, &group, 0, NULL, NULL));
    for (int i = 0; i < COUNT_OF(tables); i++) {
        assert_cl(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, bytes_of(tables[i]),
                                      tables[i].values, 0, NULL, NULL));
        clReleaseMemObject(buffers[i]);
    }
    clReleaseCommandQueue(queue);
    close_session(session);
}
