/* Part of building a tree, and like the rest of that on the CPU: it reads the caller's rows. */
#include "codelets/builtin.h"
#include "codelets/trees.h"
#include "support/view.h"

enum { SEGMENT_LEAVES = 256 };

static int paint_on_cpu(pcell_segment *segment)
{
    const pcell_colors *colors = segment->params;
    const struct point_block *leaves = segment->buffers[0];
    float *brightness = segment->buffers[1];
    for (size_t i = 0; i < segment->count * BLOCK; i++) {
        const int32_t row = leaves[i / BLOCK].id[i % BLOCK];
        brightness[i] = row == NO_ID ? 0 : view_brightness(*colors, (size_t)row);
    }
    return 0;
}

static int tint_on_cpu(pcell_segment *segment)
{
    const pcell_colors *colors = segment->params;
    const struct point_block *leaves = segment->buffers[0];
    struct color_block *blocks = segment->buffers[1];
    for (size_t i = 0; i < segment->count * BLOCK; i++) {
        const int32_t row = leaves[i / BLOCK].id[i % BLOCK];
        for (size_t channel = 0; channel < 3; channel++)
            blocks[i / BLOCK].channels[channel][i % BLOCK] =
                row == NO_ID ? 0 : view_channel(*colors, (size_t)row, channel);
    }
    return 0;
}

static struct builtin paint = {
    .codelet.name = "pcell_paint",
    .codelet.param_bytes = sizeof(pcell_colors),
    .codelet.roles = {PCELL_SPLIT_INPUT, PCELL_SPLIT_OUTPUT},
    .codelet.cpu = paint_on_cpu,
};

static struct builtin tint = {
    .codelet.name = "pcell_tint",
    .codelet.param_bytes = sizeof(pcell_colors),
    .codelet.roles = {PCELL_SPLIT_INPUT, PCELL_SPLIT_OUTPUT},
    .codelet.cpu = tint_on_cpu,
};

static pcell_status run(pcell_lease *lease, struct builtin *builtin, pcell_colors colors,
                        const struct tree_buffers *tree, pcell_binding output)
{
    const pcell_binding bindings[] = {{tree->leaves, sizeof(struct point_block)}, output};
    const pcell_range leaves = {blocks_for(tree->shape.points), SEGMENT_LEAVES, BLOCK * 3};
    return builtin_run(lease, builtin, leaves, &colors, bindings, NULL);
}

pcell_status run_paint(pcell_lease *lease, pcell_colors colors, const struct tree_buffers *tree)
{
    return run(lease, &paint, colors, tree,
               (pcell_binding){tree->brightness, BLOCK * sizeof(float)});
}

pcell_status run_tint(pcell_lease *lease, pcell_colors colors, const struct tree_buffers *tree)
{
    return run(lease, &tint, colors, tree,
               (pcell_binding){tree->colors, sizeof(struct color_block)});
}
