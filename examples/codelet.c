/* A codelet of your own: cc codelet.c $(pkg-config --cflags --libs pointcell) */
#include <pointcell/pointcell.h>

#include <stdio.h>

enum { COUNT = 100000 };

static int scale_on_cpu(pcell_segment *segment)
{
    const float factor = *(const float *)segment->params;
    float *x = segment->buffers[0];
    for (size_t i = 0; i < segment->count; i++)
        x[i] *= factor;
    return 0;
}

static const char SCALE_ON_GPU[] =
    "PCELL_KERNEL void scale(pcell_share share, float factor, PCELL_GLOBAL float *buffer)\n"
    "{\n"
    "    PCELL_GLOBAL float *x = PCELL_PART(float, share, 0, buffer);\n"
    "    for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads())\n"
    "        x[i] *= factor;\n"
    "}\n";

int main(void)
{
    static float x[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)i;
    const float factor = 2.5F;
    const pcell_range range = {.count = COUNT, .segment_length = 4096};

    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = "scale";
    codelet.param_bytes = sizeof factor;
    codelet.roles[0] = PCELL_SPLIT_UPDATE;
    codelet.cpu = scale_on_cpu;
    codelet.gpu = SCALE_ON_GPU;

    pcell_code code = 0;
    pcell_binding binding = {.bytes = sizeof(float)};
    pcell_lease *lease = NULL;
    pcell_call *call = NULL;
    const bool worked =
        pcell_codelet_register(&codelet, &code) == PCELL_OK &&
        pcell_buffer_wrap(x, sizeof x, &binding.buffer) == PCELL_OK &&
        pcell_lease_allocate(NULL, &lease) == PCELL_OK &&
        pcell_codelet_check(lease, code, range, &factor, &binding, NULL) == PCELL_OK &&
        pcell_call_open(lease, code, range, &call) == PCELL_OK &&
        pcell_call_param(call, &factor, &binding) == PCELL_OK &&
        pcell_call_mailbox(call, PCELL_WAIT_FOREVER, NULL) == PCELL_OK;
    puts(worked ? "scaled" : pcell_last_error());

    pcell_call_free(call);
    pcell_lease_free(lease);
    pcell_buffer_free(binding.buffer);
    return worked && x[COUNT - 1] == factor * (COUNT - 1) ? 0 : 1;
}
