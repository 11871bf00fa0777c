/* A program with a StarPU of its own. Its task fills a vector, which a codelet then sums:
 *
 *     cc own_starpu.c $(pkg-config --cflags --libs pointcell-starpu)
 */
#include <pointcell/starpu.h>

#include <stdio.h>
#include <stdlib.h>

enum { SEGMENTS = 8, SEGMENT_LENGTH = 1000, COUNT = SEGMENTS * SEGMENT_LENGTH };

static void fill_with_ones(void *buffers[], void *unused)
{
    (void)unused;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers. */
    uint32_t *items = (uint32_t *)STARPU_VECTOR_GET_PTR(buffers[0]);
    for (size_t i = 0; i < COUNT; i++)
        items[i] = 1;
}

static int sum_on_cpu(pcell_segment *segment)
{
    const uint32_t *items = segment->buffers[0];
    for (size_t i = 0; i < segment->count; i++)
        segment->answer += items[i];
    return 0;
}

static pcell_status sum_vector(starpu_data_handle_t vector, uint64_t sums[SEGMENTS])
{
    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = "sum";
    codelet.roles[0] = PCELL_SPLIT_INPUT;
    codelet.cpu = sum_on_cpu;

    pcell_code code = 0;
    pcell_binding binding = {.bytes = sizeof(uint32_t)};
    const pcell_range range = {.count = COUNT, .segment_length = SEGMENT_LENGTH};
    pcell_status status = pcell_codelet_register(&codelet, &code);
    if (status == PCELL_OK)
        status = pcell_buffer_acquire(vector, STARPU_R, &binding.buffer);
    if (status == PCELL_OK)
        status = pcell_run(NULL, code, range, NULL, &binding, sums);
    pcell_buffer_free(binding.buffer);
    return status;
}

int main(void)
{
    static struct starpu_codelet fill = {
        .cpu_funcs = {fill_with_ones},
        .nbuffers = 1,
        .modes = {STARPU_W},
    };
    if (starpu_init(NULL) != 0)
        return EXIT_FAILURE;
    starpu_data_handle_t vector = NULL;
    starpu_vector_data_register(&vector, -1, 0, COUNT, sizeof(uint32_t));

    uint64_t sums[SEGMENTS] = {0};
    if (starpu_task_insert(&fill, STARPU_W, vector, 0) == 0 && sum_vector(vector, sums) != PCELL_OK)
        fprintf(stderr, "own_starpu: %s\n", pcell_last_error());
    printf("the last segment's sum is %u\n", (unsigned)sums[SEGMENTS - 1]);

    starpu_data_unregister(vector);
    pcell_shutdown();
    starpu_shutdown();
    return sums[SEGMENTS - 1] == SEGMENT_LENGTH ? EXIT_SUCCESS : EXIT_FAILURE;
}
