#include "compat/features/homography/consensus.h"

#include "compat/features/homography/fit.h"
#include "compat/features/homography/sample.h"
#include "compat/features/homography/score.h"

#include <opencv2/calib3d/calib3d_c.h>

enum { SMALLEST_BATCH = 16, LARGEST_BATCH = 128, MOST_REFITS = 3 };

static size_t trials_needed(double inlier_share)
{
    const double clean_chance = inlier_share * inlier_share * inlier_share * inlier_share;
    size_t trials = 0;
    double risk = 1;
    for (; risk > 1 - CONFIDENCE && trials < MOST_TRIALS; trials++)
        risk *= 1 - clean_chance;
    return trials;
}

static double inlier_share(struct pairs pairs, struct contest contest)
{
    /* The median bears half, and tells nothing of how many there are. */
    if (contest.is_by_median)
        return 0.5;
    return isinf(contest.best_cost) ? 0 : 1 - contest.best_cost / (double)pairs.count;
}

static size_t draw_trials(struct pairs pairs, CvRNG *rng, struct homography *trials, size_t wanted)
{
    size_t drawn = 0;
    while (drawn < wanted && sample_homography(pairs, rng, &trials[drawn]))
        drawn++;
    return drawn;
}

/* The batches depend on the pairs alone, and ties go to the earlier trial. */
static CVStatus hold_contest(struct pairs pairs, struct contest *contest, struct homography *winner)
{
    struct homography trials[LARGEST_BATCH];
    double costs[LARGEST_BATCH];
    CvRNG rng = cvRNG(-1);
    for (size_t done = 0; done < trials_needed(inlier_share(pairs, *contest));) {
        const size_t wanted = MIN(MAX(done / 2, SMALLEST_BATCH), LARGEST_BATCH);
        const size_t drawn = draw_trials(pairs, &rng, trials, wanted);
        if (drawn > 0)
            CV_TRY(failure_from(score_trials(pairs, *contest, trials, drawn, costs)));
        for (size_t i = 0; i < drawn; i++) {
            if (costs[i] < contest->best_cost) {
                contest->best_cost = costs[i];
                *winner = trials[i];
            }
        }
        if (drawn < wanted)
            break;
        done += drawn;
    }
    return CV_StsOk;
}

/* Rousseeuw's rule: 2.5 deviations, estimated from the median and widened for few pairs. */
static double squared_limit_from(double median, size_t count)
{
    const double smallest_limit = 0.001;
    const double deviation = 1.4826 * (1 + 5 / (double)(count - FEWEST_PAIRS)) * sqrt(median);
    const double limit = MAX(2.5 * deviation, smallest_limit);
    return limit * limit;
}

static size_t gather_inliers(struct pairs pairs, const struct homography *model,
                             double squared_limit, struct pair *inliers)
{
    size_t count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        inliers[count] = pairs.items[i];
        count += is_inlier(model, &pairs.items[i], squared_limit);
    }
    return count;
}

/* A fit to a trial's inliers is nearer the truth, and so finds inliers that the trial missed. */
static void refit(struct pairs pairs, struct pair *inliers, struct consensus *consensus)
{
    struct homography model = consensus->model;
    size_t count = gather_inliers(pairs, &model, consensus->squared_limit, inliers);
    for (int round = 0; round < MOST_REFITS && fit_homography(inliers, count, &model); round++) {
        const size_t fitted = count;
        count = gather_inliers(pairs, &model, consensus->squared_limit, inliers);
        if (count < FEWEST_PAIRS)
            return;
        consensus->model = model;
        consensus->is_found = true;
        if (count == fitted)
            return;
    }
}

static CVStatus fit_robustly(struct pairs pairs, struct contest contest, struct pair *workspace,
                             struct consensus *consensus)
{
    CV_TRY(hold_contest(pairs, &contest, &consensus->model));
    if (isinf(contest.best_cost))
        return CV_StsOk;
    consensus->squared_limit = contest.is_by_median
                                   ? squared_limit_from(contest.best_cost, pairs.count)
                                   : contest.squared_limit;
    refit(pairs, workspace, consensus);
    return CV_StsOk;
}

CVStatus find_consensus(struct pairs pairs, int method, double threshold,
                        struct consensus *consensus)
{
    *consensus = (struct consensus){.squared_limit = INFINITY};
    struct pair *workspace = allocate_items(pairs.count, sizeof *workspace);
    if (!workspace)
        return CV_StsNoMem;

    CVStatus status = CV_StsOk;
    if (method == 0 || pairs.count <= FEWEST_PAIRS) {
        memcpy(workspace, pairs.items, pairs.count * sizeof *workspace);
        consensus->is_found = fit_homography(workspace, pairs.count, &consensus->model);
    } else {
        const struct contest contest = {method == CV_LMEDS, threshold * threshold, INFINITY};
        status = fit_robustly(pairs, contest, workspace, consensus);
    }
    free(workspace);
    return status;
}
