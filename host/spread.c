#include "host/spread.h"

#include "host/sample.h"
#include "support/error.h"

enum { SLOPE_POINTS = 1024 };

/* The pose is pushed until it adds this share of the squared residuals: enough to change many
 * pairs and weights, and too little to leave the bottom of the valley. */
static const double PUSH_SHARE = 0.5;

/* Of the spacing. A smaller push would be lost in rounding. */
static const double LEAST_PUSH = 1e-3;

static const double LEAST_SLOPE = 0.02;

static double residuals_per_pair(const struct stage *stage)
{
    if (stage->objective)
        return stage->objective->on_cpu.residuals;
    return stage->metric == METRIC_POINT ? 3 : 1;
}

void spread_of_patches(const struct finding *finding, const float *partials, size_t patches,
                       struct spread *spread)
{
    const double pairs = finding->sums[SUM_PAIRS] - finding->sums[SUM_UNDEFINED];
    const double freedom =
        pairs * residuals_per_pair(finding->stage) - finding->solution->firm.count;
    const double variance = finding->sums[SUM_RESIDUAL2] / (freedom > 1 ? freedom : 1);
    *spread = (struct spread){.variance = variance, .slope = 1};

    double gradient[MOTIONS];
    for (size_t patch = 0; patch < patches; patch++) {
        double sums[SUM_COUNT] = {0};
        for (size_t i = 0; i < step_width(finding->settings); i++)
            sums[i] = *partials++;
        unpack_gradient(sums, gradient);
        matrix7_add_outer(&spread->scatter, gradient, 1);
        spread->patches += sums[SUM_WEIGHT] > 0;
    }

    /* What is left of the whole gradient is the way that the run still had to go. */
    unpack_gradient(finding->sums, gradient);
    matrix7_add_outer(&spread->scatter, gradient, 1);
}

/* A step along all the components alike, less its part outside the firm directions. The sum of
 * those directions would not do: where they are equally stiff, rounding chooses them. */
static void choose_push(const struct finding *finding, double push[MOTIONS])
{
    const struct matrix7 hessian = unpack_hessian(finding->sums);
    double alike[MOTIONS];
    for (int j = 0; j < MOTIONS; j++) {
        alike[j] = hessian.at[j][j] > 0 ? 1 / sqrt(hessian.at[j][j]) : 0;
        push[j] = 0;
    }

    const struct basis *firm = &finding->solution->firm;
    for (int i = 0; i < firm->count; i++) {
        const double amount = matrix7_product(&hessian, firm->vectors[i], alike);
        for (int j = 0; j < MOTIONS; j++)
            push[j] += amount * firm->vectors[i][j];
    }

    const double least = stage_residual_at(finding->stage, LEAST_PUSH * finding->stage->spacing);
    const double wanted =
        PUSH_SHARE * finding->sums[SUM_RESIDUAL2] + least * least * finding->sums[SUM_WEIGHT];
    const double added = matrix7_product(&hessian, push, push);
    for (int j = 0; j < MOTIONS; j++)
        push[j] *= added > 0 ? sqrt(wanted / added) : 0;
}

/* How hard the pairs pull back against a push, and how hard their Hessian says that they would. */
struct resistance {
    double real;
    double expected;
};

static pcell_status add_resistance(pcell_lease *lease, const struct finding *finding,
                                   const struct tree_buffers *sample, const double push[MOTIONS],
                                   pcell_buffer *partials, struct resistance *resistance)
{
    const struct stage *stage = finding->stage;
    struct pose pose = *finding->pose;
    struct step_settings settings = *finding->settings;
    pose_advance(&pose, push);
    settings_move(&settings, &pose);
    TRY(run_step(lease, &settings, stage->objective, sample, stage->target, partials));

    double sums[SUM_COUNT] = {0};
    pcell_merge_sums(pcell_buffer_read(partials), step_segments(sample), step_width(&settings),
                     sums);
    double gradient[MOTIONS];
    unpack_gradient(sums, gradient);
    const struct matrix7 hessian = unpack_hessian(sums);
    resistance->real -= dot7(gradient, push);
    resistance->expected += matrix7_product(&hessian, push, push);
    return PCELL_OK;
}

/* The Hessian holds pairs and weights fixed, but both give way as the pose moves. */
pcell_status spread_find_slope(pcell_lease *lease, const struct finding *finding,
                               pcell_buffer *partials, struct spread *spread)
{
    double push[MOTIONS];
    choose_push(finding, push);
    struct resistance resistance = {0};
    struct tree_buffers sample;
    pcell_status status = sample_tree(finding->stage->source, SLOPE_POINTS, &sample);
    for (int way = 0; way < 2 && status == PCELL_OK; way++) {
        status = add_resistance(lease, finding, &sample, push, partials, &resistance);
        for (int j = 0; j < MOTIONS; j++)
            push[j] = -push[j];
    }
    index_free(&sample);

    if (resistance.expected > 0 && resistance.real < resistance.expected) {
        const double slope = resistance.real / resistance.expected;
        spread->slope = slope > LEAST_SLOPE ? slope : LEAST_SLOPE;
    }
    return status;
}
