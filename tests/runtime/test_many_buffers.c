/* A codelet with as many buffers as there may be, which is more than a StarPU task holds inline. */
#include "tests/runtime/probes.h"
#include "tests/runtime/process.h"

#include <pointcell/gpu.h>

enum { INPUTS = PCELL_MAX_BUFFERS - 1, ITEMS = 1003, SEGMENT_LENGTH = 50 };

_Static_assert(COUNT_OF((pcell_share){0}.offset) == PCELL_MAX_BUFFERS, "gpu.h has another limit");

/* Each input is one binary digit of the output, so none can stand in for another. */
static const char kernel[] =
    "#define IN(n) PCELL_GLOBAL const uint32_t *in##n\n"
    "#define DIGIT(n) (PCELL_PART(const uint32_t, share, n, in##n)[i] << n)\n"
    "PCELL_KERNEL void digits(pcell_share share, PCELL_GLOBAL pcell_mail *mail, uint32_t flip,\n"
    "                         IN(0), IN(1), IN(2), IN(3), IN(4), IN(5), IN(6), IN(7), IN(8),\n"
    "                         IN(9), IN(10), PCELL_GLOBAL uint32_t *out)\n"
    "{\n"
    "    for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads())\n"
    "        PCELL_PART(uint32_t, share, 11, out)[i] = flip ^\n"
    "            (DIGIT(0) | DIGIT(1) | DIGIT(2) | DIGIT(3) | DIGIT(4) | DIGIT(5) | DIGIT(6) |\n"
    "             DIGIT(7) | DIGIT(8) | DIGIT(9) | DIGIT(10));\n"
    "}\n";

static int digits_on_cpu(pcell_segment *segment)
{
    uint32_t *out = segment->buffers[INPUTS];
    for (size_t i = 0; i < segment->count; i++) {
        out[i] = *(const uint32_t *)segment->params;
        for (int input = 0; input < INPUTS; input++)
            out[i] ^= ((const uint32_t *)segment->buffers[input])[i] << input;
    }
    return 0;
}

static pcell_code digits_code(void)
{
    pcell_codelet codelet = {
        .name = "digits",
        .param_bytes = sizeof(uint32_t),
        .cpu = digits_on_cpu,
        .gpu = kernel,
        .gpu_replies = true,
        .group_size = 8,
    };
    for (int input = 0; input < INPUTS; input++)
        codelet.roles[input] = PCELL_SPLIT_INPUT;
    codelet.roles[INPUTS] = PCELL_SPLIT_OUTPUT;
    return code_of(codelet);
}

/* A created buffer stays on a device, and a wrapped one is streamed. */
enum { CREATED, WRAPPED, BUFFER_KINDS };

static pcell_binding new_binding(int kind)
{
    const size_t bytes = ITEMS * sizeof(uint32_t);
    pcell_binding binding = {.bytes = sizeof(uint32_t)};
    if (kind == CREATED)
        assert_ok(pcell_buffer_create(bytes, &binding.buffer));
    else
        assert_ok(pcell_buffer_wrap(test_memory(bytes, 1), bytes, &binding.buffer));
    return binding;
}

static void assert_digits_arrive(unsigned devices, int kind)
{
    pcell_binding bindings[PCELL_MAX_BUFFERS];
    for (int buffer = 0; buffer < PCELL_MAX_BUFFERS; buffer++) {
        bindings[buffer] = new_binding(kind);
        uint32_t *digits = pcell_buffer_write(bindings[buffer].buffer);
        for (uint32_t i = 0; i < ITEMS; i++)
            digits[i] = (2 * i + 1) >> buffer & 1;
    }
    const uint32_t flip = 0x5000;
    const pcell_range range = {.count = ITEMS, .segment_length = SEGMENT_LENGTH};
    assert_ok(pcell_run(capped_lease(devices, 0), digits_code(), range, &flip, bindings, NULL));

    const uint32_t *out = pcell_buffer_read(bindings[INPUTS].buffer);
    for (uint32_t i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], (2 * i + 1) ^ flip);
    for (int buffer = 0; buffer < PCELL_MAX_BUFFERS; buffer++)
        pcell_buffer_free(bindings[buffer].buffer);
}

START_TEST(the_cpu_gets_every_buffer)
{
    assert_digits_arrive(PCELL_DEVICE_CPU, CREATED);
}
END_TEST

START_TEST(opencl_gets_every_buffer)
{
    if (have_opencl())
        assert_digits_arrive(PCELL_DEVICE_OPENCL, _i);
}
END_TEST

START_TEST(cuda_gets_every_buffer)
{
    if (has_devices(PCELL_DEVICE_CUDA))
        assert_digits_arrive(PCELL_DEVICE_CUDA, _i);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("many buffers");
    tcase_add_test(add_case(suite, "cpu"), the_cpu_gets_every_buffer);
    tcase_add_loop_test(add_tagged_case(suite, "opencl", "opencl"), opencl_gets_every_buffer, 0,
                        BUFFER_KINDS);
    tcase_add_loop_test(add_case(suite, "cuda"), cuda_gets_every_buffer, 0, BUFFER_KINDS);
    return suite;
}
