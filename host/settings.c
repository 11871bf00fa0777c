#include "host/settings.h"

#include "host/sample.h"
#include "host/statistics.h"
#include "support/error.h"
#include "support/memory.h"

#include <float.h>
#include <sys/param.h>

/* The source points whose residuals stand for all. A quantile's share is then good to about 1%. */
enum { RESIDUAL_SAMPLE = 2048 };

/* Of a Gaussian of variance 1. */
static const double MEDIAN_SQUARE = 0.4549;

/* Of the spacing. Residuals that are all zero must not make a scale of zero. */
static const double LEAST_DEVIATION = 1e-3;

/* Each width, in standard deviations, keeps 95% of least squares' efficiency on Gaussian noise. */
static const struct {
    enum step_weight weight;
    double width;
} kernels[] = {
    [PCELL_ROBUST_DEFAULT] = {WEIGHT_GEMAN_MCCLURE, 0},
    [PCELL_ROBUST_NONE] = {WEIGHT_UNIFORM, 0},
    [PCELL_ROBUST_HUBER] = {WEIGHT_HUBER, 1.345},
    [PCELL_ROBUST_CAUCHY] = {WEIGHT_CAUCHY, 2.385},
    [PCELL_ROBUST_TUKEY] = {WEIGHT_TUKEY, 4.685},
    [PCELL_ROBUST_GEMAN_MCCLURE] = {WEIGHT_GEMAN_MCCLURE, 3.787},
};

/* Of the squared residuals. Both are 0 if nothing is paired. */
struct quantiles {
    double median;
    double last_kept; /* By the stage's trimming. */
};

static float saturate(double value)
{
    return value < FLT_MAX ? (float)value : FLT_MAX;
}

static float inverse_square(double length)
{
    return length > 0 ? saturate(1 / (length * length)) : 0;
}

void settings_move(struct step_settings *settings, const struct pose *pose)
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            settings->rotation[row][column] = (float)(pose->scale * pose->rotation[row][column]);
        settings->translation[row] = (float)pose->translation[row];
    }
    if (settings->inverse_pose_scale > 0)
        settings->inverse_pose_scale = (float)(1 / pose->scale);
}

struct step_settings settings_for(const struct stage *stage, const struct pose *pose,
                                  bool estimates_scale)
{
    struct step_settings settings = {
        .inverse_pose_scale = estimates_scale ? 1 : 0,
        .max_squared_distance = saturate(stage->max_distance * stage->max_distance),
        .inverse_squared_scale = inverse_square(stage_residual_at(stage, stage->robust_scale)),
        .normal_variance = (float)stage->normal_variance,
        .color_weight = saturate(stage->shading.weight),
        .color_trust = saturate(stage->shading.trust),
        .metric = stage->metric,
        .weight = stage->robust_scale > 0 ? WEIGHT_GEMAN_MCCLURE : WEIGHT_UNIFORM,
    };
    settings_move(&settings, pose);
    return settings;
}

static pcell_status rank_residuals(const struct pair_block *pairs, size_t points, double trim,
                                   struct quantiles *quantiles)
{
    double *squares = memory_aligned(points, sizeof *squares);
    if (!squares)
        return PCELL_ERROR_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < points; i++)
        if (pairs[i / BLOCK].id[i % BLOCK] != NO_ID)
            squares[count++] = pairs[i / BLOCK].residual2[i % BLOCK];
    if (count > 0)
        quantiles->median = value_of_rank(squares, count, count / 2);
    if (count > 0 && trim > 0)
        quantiles->last_kept =
            value_of_rank(squares, count, count - 1 - (size_t)(trim * (double)count));
    memory_free(squares);
    return PCELL_OK;
}

static pcell_status find_quantiles(pcell_lease *lease, const struct stage *stage,
                                   const struct step_settings *settings,
                                   struct quantiles *quantiles)
{
    *quantiles = (struct quantiles){0};
    pcell_buffer *pairs = NULL;
    TRY(pcell_buffer_create(RESIDUAL_SAMPLE / BLOCK * sizeof(struct pair_block), &pairs));
    struct tree_buffers sample;
    pcell_status status = sample_tree(stage->source, RESIDUAL_SAMPLE, &sample);
    if (status == PCELL_OK)
        status = run_pairs(lease, settings, stage->objective, &sample, stage->target, pairs);
    if (status == PCELL_OK)
        status = rank_residuals(pcell_buffer_read(pairs), sample.shape.points,
                                stage->weighting.trim, quantiles);
    index_free(&sample);
    pcell_buffer_free(pairs);
    return status;
}

pcell_status settings_weigh(pcell_lease *lease, const struct stage *stage,
                            struct step_settings *settings)
{
    const struct weighting *weighting = &stage->weighting;
    const double width = kernels[weighting->kernel].width;
    const bool needs_scale = width > 0 && weighting->scale == 0;
    struct quantiles quantiles = {0};
    if (needs_scale || weighting->trim > 0)
        TRY(find_quantiles(lease, stage, settings, &quantiles));

    const double least_deviation = stage_residual_at(stage, LEAST_DEVIATION * stage->spacing);
    const double least_scale = stage_residual_at(stage, weighting->least_scale);
    if (weighting->kernel != PCELL_ROBUST_DEFAULT || weighting->scale > 0) {
        const double deviation = MAX(sqrt(quantiles.median / MEDIAN_SQUARE), least_deviation);
        const double scale = needs_scale ? width * deviation : weighting->scale;
        settings->weight = kernels[weighting->kernel].weight;
        settings->inverse_squared_scale = inverse_square(MAX(scale, least_scale));
    }
    if (weighting->trim > 0) {
        /* Rounding must not trim the last residual that is to be kept. */
        const double cut = MAX(sqrt(quantiles.last_kept) * (1 + FLT_EPSILON), least_deviation);
        settings->inverse_squared_cut = inverse_square(MAX(cut, least_scale));
    }
    return PCELL_OK;
}
