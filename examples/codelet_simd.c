/* Checks and times a codelet with a variant for each of x86-64's instruction sets, and a kernel:
 *
 *     for isa in generic avx2 avx512; do
 *         cc -O2 -c codelet_lanes.c -o $isa.o $(pkg-config --cflags pointcell) \
 *             $(pkg-config --variable=${isa}_cflags pointcell)
 *     done
 *     cc codelet_simd.c generic.o avx2.o avx512.o $(pkg-config --cflags --libs pointcell)
 */
#include <pointcell/pointcell.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100003, BUFFERS = 3 };

int lengths_generic(pcell_segment *segment);
int lengths_avx2(pcell_segment *segment);
int lengths_avx512(pcell_segment *segment);

static int lengths_on_cpu(pcell_segment *segment)
{
    if (segment->isa >= PCELL_ISA_AVX512)
        return lengths_avx512(segment);
    return segment->isa == PCELL_ISA_AVX2 ? lengths_avx2(segment) : lengths_generic(segment);
}

static const char LENGTHS_ON_GPU[] =
    "PCELL_KERNEL void lengths(pcell_share share, PCELL_GLOBAL float *xs, PCELL_GLOBAL float *ys,\n"
    "                          PCELL_GLOBAL float *results)\n"
    "{\n"
    "    for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads()) {\n"
    "        const float x = PCELL_PART(float, share, 0, xs)[i];\n"
    "        const float y = PCELL_PART(float, share, 1, ys)[i];\n"
    "        PCELL_PART(float, share, 2, results)[i] = pcell_sqrt(x * x + y * y);\n"
    "    }\n"
    "}\n";

static pcell_status register_lengths(pcell_code *code)
{
    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = "lengths";
    codelet.roles[0] = PCELL_SPLIT_INPUT;
    codelet.roles[1] = PCELL_SPLIT_INPUT;
    codelet.roles[2] = PCELL_SPLIT_OUTPUT;
    codelet.cpu = lengths_on_cpu;
    codelet.gpu = LENGTHS_ON_GPU;
    return pcell_codelet_register(&codelet, code);
}

static void print_variant(void *context, const pcell_variant_report *report)
{
    (void)context;
    if (report->status == PCELL_OK)
        printf("%8.1f us  %s\n", report->seconds * 1e6, report->name);
    else
        printf("     failed  %s: %s\n", report->name, report->error);
}

int main(void)
{
    static float arrays[BUFFERS][COUNT];
    for (int i = 0; i < COUNT; i++) {
        arrays[0][i] = 0.1F * (float)i;
        arrays[1][i] = 0.3F * (float)(COUNT - i);
    }
    pcell_check_options options;
    pcell_check_options_init(&options);
    options.report = print_variant;

    pcell_code code = 0;
    pcell_binding bindings[BUFFERS] = {0};
    pcell_status status = register_lengths(&code);
    for (int i = 0; i < BUFFERS && status == PCELL_OK; i++) {
        bindings[i].bytes = sizeof(float);
        status = pcell_buffer_wrap(arrays[i], sizeof arrays[i], &bindings[i].buffer);
    }
    const pcell_range range = {.count = COUNT, .segment_length = 4096};
    if (status == PCELL_OK)
        status = pcell_codelet_check(NULL, code, range, NULL, bindings, &options);
    if (status != PCELL_OK)
        fprintf(stderr, "codelet_simd: %s\n", pcell_last_error());

    for (int i = 0; i < BUFFERS; i++)
        pcell_buffer_free(bindings[i].buffer);
    return status == PCELL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
