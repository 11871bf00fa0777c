/* The fused ICP step, against the textbook formulas in double. */
#include "host/pose.h"
#include "tests/kernels/checks.h"

#include <math.h>

struct scan {
    const float *points;
    struct tree_buffers tree;
    double (*normals)[4]; /* By row, each with its noise. */
    double (*gradients)[3];
    const float *brightness;
};

struct reference_sums {
    double values[SUM_COUNT];
    double magnitudes[SUM_COUNT]; /* What the rounding errors are in proportion to. */
};

static struct scan make_scan(size_t count, uint64_t seed)
{
    pcell_lease *lease = plainest_lease();
    struct scan scan = {.points = make_points(SHAPE_SURFACE, count, seed)};
    scan.tree = build_tree(lease, scan.points, count);
    scan.brightness = make_brightness(scan.points, count, seed);
    assert_ok(index_add_brightness(lease, &scan.tree, grey_colors(scan.brightness)));
    assert_ok(index_add_shades(lease, &scan.tree, 10));

    const struct point_block *leaves = pcell_buffer_read(scan.tree.leaves);
    const struct normal_block *blocks = pcell_buffer_read(scan.tree.normals);
    const struct shade_block *shades = pcell_buffer_read(scan.tree.shades);
    scan.normals = test_memory(count, sizeof *scan.normals);
    scan.gradients = test_memory(count, sizeof *scan.gradients);
    for (size_t slot = 0; slot < count; slot++) {
        const int32_t row = leaves[slot / BLOCK].id[slot % BLOCK];
        for (int axis = 0; axis < 3; axis++) {
            scan.normals[row][axis] = blocks[slot / BLOCK].along[axis][slot % BLOCK];
            scan.gradients[row][axis] = shades[slot / BLOCK].gradient[axis][slot % BLOCK];
        }
        scan.normals[row][3] = blocks[slot / BLOCK].noise[slot % BLOCK];
    }
    return scan;
}

static void invert(double m[3][3], double scale, double inverse[3][3])
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse[j][i] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                            m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    const double determinant =
        m[0][0] * inverse[0][0] + m[0][1] * inverse[1][0] + m[0][2] * inverse[2][0];
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] *= scale / determinant;
}

static void find_metric(uint32_t kind, double normal_variance, const double a[3], const double b[3],
                        double metric[3][3])
{
    const double thinness = 1e-3 + normal_variance;
    double covariance[3][3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            metric[i][j] = kind == METRIC_POINT ? i == j : b[i] * b[j];
            covariance[i][j] = 2 * (i == j) - (1 - thinness) * (a[i] * a[j] + b[i] * b[j]);
        }
    }
    if (kind != METRIC_GICP)
        return;
    invert(covariance, 2 * thinness, metric);
    for (int i = 0; i < 3; i++)
        metric[i][i] -= normal_variance;
}

static double form(const double a[3], double metric[3][3], const double b[3])
{
    double sum = 0;
    for (int i = 0; i < 9; i++)
        sum += a[i / 3] * metric[i / 3][i % 3] * b[i % 3];
    return sum;
}

static void add(struct reference_sums *sums, int which, double value)
{
    sums->values[which] += value;
    sums->magnitudes[which] += fabs(value) + 1e-2;
}

/* How a point at `p` moves under each of the seven unit steps. */
static void find_motions(const double p[3], double motions[7][3])
{
    const double found[7][3] = {
        {0, -p[2], p[1]}, {p[2], 0, -p[0]}, {-p[1], p[0], 0},   {1, 0, 0},
        {0, 1, 0},        {0, 0, 1},        {p[0], p[1], p[2]},
    };
    memcpy(motions, found, sizeof found);
}

static void add_hessian(struct reference_sums *sums, int first, int growth_row, const double p[3],
                        double metric[3][3], double weight)
{
    static const int entries[21][2] = {
        {0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}, {0, 3}, {0, 4}, {0, 5}, {1, 3}, {1, 4},
        {1, 5}, {2, 3}, {2, 4}, {2, 5}, {3, 3}, {3, 4}, {3, 5}, {4, 4}, {4, 5}, {5, 5},
    };
    double motions[7][3];
    find_motions(p, motions);
    for (int i = 0; i < 21; i++)
        add(sums, first + i, weight * form(motions[entries[i][0]], metric, motions[entries[i][1]]));
    for (int i = 0; i < 7; i++)
        add(sums, growth_row + i, weight * form(motions[6], metric, motions[i]));
}

struct pair {
    int32_t id;
    double lever[3];
    double error[3];
    double metric[3][3];
    const double *target_normal;
    double by_color[3][3]; /* The gradient's outer product, or zero for the other metrics. */
    double color_pull[3];
    double residual2;
};

static double reference_weight(const struct step_settings *settings, double residual2)
{
    const double ratio = sqrt(residual2 * settings->inverse_squared_scale);
    const double weights[] = {
        [WEIGHT_UNIFORM] = 1,
        [WEIGHT_GEMAN_MCCLURE] = pow(1 + ratio * ratio, -2),
        [WEIGHT_HUBER] = ratio <= 1 ? 1 : 1 / ratio,
        [WEIGHT_CAUCHY] = 1 / (1 + ratio * ratio),
        [WEIGHT_TUKEY] = ratio <= 1 ? pow(1 - ratio * ratio, 2) : 0,
    };
    return weights[settings->weight];
}

static void add_evidence(struct reference_sums *sums, const struct step_settings *settings,
                         struct pair *pair, double weight)
{
    double match[3];
    for (int i = 0; i < 3; i++)
        match[i] = pair->lever[i] + pair->error[i];
    double metric[3][3];
    find_metric(METRIC_PLANE, 0, pair->target_normal, pair->target_normal, metric);
    add_hessian(sums, SUM_EVIDENCE, SUM_GROWTH_EVIDENCE, match, metric,
                weight / (pair->target_normal[3] + 5e-5));
    add_hessian(sums, SUM_EVIDENCE, SUM_GROWTH_EVIDENCE, match, pair->by_color,
                weight * settings->color_trust);
}

static void add_pair(struct reference_sums *sums, const struct step_settings *settings,
                     struct pair *pair, double weight)
{
    const double *p = pair->lever;
    add_hessian(sums, SUM_HESSIAN, SUM_GROWTH_HESSIAN, p, pair->metric, weight);
    add_hessian(sums, SUM_HESSIAN, SUM_GROWTH_HESSIAN, p, pair->by_color,
                weight * settings->color_weight);
    double motions[7][3];
    find_motions(p, motions);
    for (int i = 0; i < 7; i++) {
        const double pull =
            form(motions[i], pair->metric, pair->error) + dot3(motions[i], pair->color_pull);
        add(sums, i < 6 ? SUM_GRADIENT + i : SUM_GROWTH_GRADIENT, weight * pull);
    }
    if (settings->metric != METRIC_POINT)
        add_evidence(sums, settings, pair, weight);
    for (int i = 0, product = SUM_LEVER2; i < 3; i++) {
        add(sums, SUM_LEVER + i, weight * p[i]);
        add(sums, SUM_DISTANCE2, pair->error[i] * pair->error[i]);
        for (int j = i; j < 3; j++)
            add(sums, product++, weight * p[i] * p[j]);
    }
    add(sums, SUM_WEIGHT, weight);
    add(sums, SUM_RESIDUAL2, weight * pair->residual2);
    add(sums, SUM_PAIRS, 1);
}

static void add_color(const struct step_settings *settings, double source_brightness,
                      const struct scan *target, struct pair *pair)
{
    const double *gradient = target->gradients[pair->id];
    const double expected = target->brightness[pair->id] - dot3(gradient, pair->error);
    const double excess = source_brightness - expected;
    pair->residual2 += settings->color_weight * excess * excess;
    for (int i = 0; i < 3; i++) {
        pair->color_pull[i] = settings->color_weight * excess * gradient[i];
        for (int j = 0; j < 3; j++)
            pair->by_color[i][j] = gradient[i] * gradient[j];
    }
}

static struct pair reference_pair(const struct step_settings *settings, const struct scan *source,
                                  const struct scan *target, size_t row)
{
    const float *point = source->points + 3 * row;
    const double *own = source->normals[row];
    const double shrinking = settings->inverse_pose_scale > 0 ? settings->inverse_pose_scale : 1;
    struct pair pair = {0};
    float moved[3];
    double normal[3];
    for (int i = 0; i < 3; i++) {
        const float *turn = settings->rotation[i];
        const float lever = turn[0] * point[0] + turn[1] * point[1] + turn[2] * point[2];
        moved[i] = lever + settings->translation[i];
        pair.lever[i] = lever;
        normal[i] = shrinking * (turn[0] * own[0] + turn[1] * own[1] + turn[2] * own[2]);
    }

    struct neighbor best = {NO_ID, settings->max_squared_distance};
    reference_search(target->points, target->tree.shape.points, moved, 1, &best);
    pair.id = best.id;
    if (best.id == NO_ID)
        return pair;
    for (int i = 0; i < 3; i++)
        pair.error[i] = (double)target->points[3 * best.id + i] - moved[i];
    pair.target_normal = target->normals[best.id];
    find_metric(settings->metric, settings->normal_variance, normal, pair.target_normal,
                pair.metric);
    pair.residual2 = form(pair.error, pair.metric, pair.error);
    if (settings->metric == METRIC_COLOR)
        add_color(settings, source->brightness[row], target, &pair);
    return pair;
}

struct problem {
    struct step_settings settings;
    size_t segment_leaves;
    struct scan source;
    struct scan target;
};

struct outputs {
    size_t segments;
    float *partials;
    struct pair_block *pairs;
};

static struct outputs run_both(pcell_lease *lease, const struct problem *problem)
{
    const struct tree_buffers *source = &problem->source.tree;
    const struct tree_buffers *target = &problem->target.tree;
    const size_t leaves = blocks_for(source->shape.points);
    struct outputs outputs = {.segments = (leaves - 1) / problem->segment_leaves + 1};
    outputs.partials = test_memory(outputs.segments, SUM_COUNT * sizeof(float));
    outputs.pairs = test_memory(leaves, sizeof *outputs.pairs);

    pcell_buffer *partials = NULL;
    pcell_buffer *pairs = NULL;
    assert_ok(pcell_buffer_wrap(outputs.partials, outputs.segments * SUM_COUNT * sizeof(float),
                                &partials));
    assert_ok(pcell_buffer_wrap(outputs.pairs, leaves * sizeof *outputs.pairs, &pairs));
    assert_ok(run_step_by(lease, &problem->settings, NULL, source, target, problem->segment_leaves,
                          partials));
    assert_ok(run_pairs(lease, &problem->settings, NULL, source, target, pairs));
    pcell_buffer_free(partials);
    pcell_buffer_free(pairs);
    return outputs;
}

static void check_pair(const struct pair *expected, const struct pair_block *block, size_t place)
{
    const double distance2 = dot3(expected->error, expected->error);
    const double slack = 1e-4 * (distance2 + expected->residual2) + 1e-8;
    if (block->id[place] != expected->id || fabs(block->distance2[place] - distance2) > slack ||
        fabs(block->residual2[place] - expected->residual2) > slack)
        ck_abort_msg("a pair is with %d at %g, not with %d at %g", block->id[place],
                     block->residual2[place], expected->id, expected->residual2);
}

/* Checks the pairs on its way. Trimming goes by their residuals, since rounding decides it. */
static struct reference_sums reference_step(const struct problem *problem,
                                            const struct pair_block *found)
{
    const struct step_settings *settings = &problem->settings;
    const struct point_block *leaves = pcell_buffer_read(problem->source.tree.leaves);
    struct reference_sums sums = {0};
    for (size_t slot = 0; slot < problem->source.tree.shape.points; slot++) {
        const size_t row = (size_t)leaves[slot / BLOCK].id[slot % BLOCK];
        struct pair pair = reference_pair(settings, &problem->source, &problem->target, row);
        check_pair(&pair, &found[slot / BLOCK], slot % BLOCK);
        const float cut_share =
            found[slot / BLOCK].residual2[slot % BLOCK] * settings->inverse_squared_cut;
        if (pair.id != NO_ID)
            add_pair(&sums, settings, &pair,
                     cut_share > 1 ? 0 : reference_weight(settings, pair.residual2));
    }
    return sums;
}

static void check_sums(pcell_lease *lease, const struct problem *problem)
{
    const size_t points = problem->source.tree.shape.points;
    const struct outputs found = run_both(lease, problem);
    const struct outputs plain = run_both(plainest_lease(), problem);
    ck_assert_mem_eq(found.partials, plain.partials, found.segments * SUM_COUNT * sizeof(float));
    ck_assert_mem_eq(found.pairs, plain.pairs, blocks_for(points) * sizeof *found.pairs);

    const size_t width = step_width(&problem->settings);
    double sums[SUM_COUNT];
    pcell_merge_sums(found.partials, found.segments, width, sums);
    const struct reference_sums expected = reference_step(problem, found.pairs);
    ck_assert_double_eq(sums[SUM_PAIRS], expected.values[SUM_PAIRS]);
    for (size_t i = 0; i < width; i++)
        if (!(fabs(sums[i] - expected.values[i]) <= 5e-4 * expected.magnitudes[i]))
            ck_abort_msg("sum %zu is %g, not %g", i, sums[i], expected.values[i]);
    const double share = sums[SUM_PAIRS] / (double)points;
    ck_assert(points < BATCH || (share > 0.1 && share < 0.9));
}

void check_step(pcell_lease *lease, size_t count, uint64_t seed)
{
    const bool has_scale = seed % 3 == 2;
    const float scale = has_scale ? 1.0625F : 1;
    struct problem problem = {
        .settings =
            {
                .rotation = {{0.96F * scale, -0.28F * scale, 0},
                             {0.28F * scale, 0.96F * scale, 0},
                             {0, 0, scale}},
                .translation = {0.1F, -0.2F, 0.05F},
                .inverse_pose_scale = has_scale ? 1 / scale : 0,
                .max_squared_distance = 0.1F,
                .inverse_squared_scale = 30,
                .inverse_squared_cut = seed % 7 >= 4 ? 25 : 0,
                .normal_variance = seed < 4 ? 0 : 0.03F,
                .color_weight = 0.05F,
                .color_trust = 20,
                .metric = (uint32_t)(seed % 4),
                .weight = (uint32_t)(seed % 5),
            },
        .segment_leaves = seed % 3 == 0 ? 1 + seed / 3 : BATCH_BLOCKS,
        .source = make_scan(count, seed + 100),
        .target = make_scan(4100, seed),
    };
    check_sums(lease, &problem);
    index_free(&problem.source.tree);
    index_free(&problem.target.tree);
}
