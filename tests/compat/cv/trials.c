#include "tests/compat/cv/trials.h"

#include "tests/compat/cv/samples.h"

struct trial {
    CvRNG rng;
    FILE *results;
    int rows;
    int cols;
    int depth;
    int channels;
    char call[sizeof((struct result_header){0}).call];
};

static const double LARGEST = 30000; /* No number in a sample is larger. */

static void report(const struct trial *trial, const double *values, size_t count, double tolerance)
{
    struct result_header header = {.count = count, .tolerance = tolerance};
    memcpy(header.call, trial->call, sizeof header.call);
    fwrite(&header, sizeof header, 1, trial->results);
    fwrite(values, sizeof *values, count, trial->results);
}

static void report_sample(const struct trial *trial, const struct sample *sample, double tolerance)
{
    const size_t count = count_numbers(&sample->mat);
    double *values = malloc(count * sizeof *values);
    if (!values || !has_clean_gaps(sample))
        abort();
    for (size_t i = 0; i < count; i++)
        values[i] = number_at(&sample->mat, i);
    report(trial, values, count, tolerance);
    free(values);
}

static struct sample *make_sample(struct trial *trial, int channels)
{
    const int type = CV_MAKETYPE(trial->depth, channels);
    const double low = trial->depth == CV_16U ? 0 : -LARGEST / 2;
    return sample_create(&trial->rng, trial->rows, trial->cols, type, low, LARGEST);
}

static struct sample *make_reals(struct trial *trial, int rows, int cols, double low, double high)
{
    const int type = pick(&trial->rng, 2) ? CV_32FC1 : CV_64FC1;
    return sample_create(&trial->rng, rows, cols, type, low, high);
}

static struct sample *maybe_make_mask(struct trial *trial)
{
    const int kind = pick(&trial->rng, 8);
    if (kind > 3)
        return NULL;
    return sample_create(&trial->rng, trial->rows, trial->cols, CV_8UC1, 0, 1 + kind * kind);
}

static void maybe_choose_channel(struct trial *trial, struct sample *sample)
{
    if (pick(&trial->rng, 2))
        sample->roi.coi = 1 + pick(&trial->rng, trial->channels);
}

static double epsilon_of(int depth)
{
    return depth == CV_64F ? DBL_EPSILON : FLT_EPSILON;
}

/* ---- Random numbers ---- */

static void pick_range(CvRNG *rng, int kind, double *first, double *second)
{
    static const double far[] = {-0x1p32, -0x1p31, -0x1p30 - 1, -1, 0, 0x1p30, 0x1p31 - 1, 0x1p31};
    const int most_bits = kind == 0 ? 9 : 31;
    if (kind <= 1) {
        *first = pick(rng, 300) - 200;
        *second = *first + (1 << pick(rng, most_bits));
    } else if (kind == 2) {
        *first = far[pick(rng, 8)];
        *second = far[pick(rng, 8)];
    } else {
        const double size = 1 << pick(rng, most_bits);
        *first = pick_between(rng, -size, size);
        *second = pick_between(rng, -size, size);
    }
}

static void try_random(struct trial *trial, int distribution)
{
    const uint64_t modulus = ((uint64_t)CV_RNG_COEFF << 32) - 1;
    const CvRNG odd_states[] = {0, 1, modulus, modulus + 1, UINT64_MAX};
    const int range_kind = pick(&trial->rng, 5);
    CvScalar first;
    CvScalar second;
    for (int channel = 0; channel < 4; channel++)
        pick_range(&trial->rng, range_kind, &first.val[channel], &second.val[channel]);
    /* Most wide ranges would only saturate a narrow integer. */
    if (distribution == CV_RAND_NORMAL && trial->depth < CV_32F && pick(&trial->rng, 2)) {
        first = cvScalar(0, 100.5, -3, 7);
        second = cvScalar(1, 60, 1e5, -2);
    }

    /* From a fixed point, the ziggurat may never end. */
    const int odd = distribution == CV_RAND_UNI ? pick(&trial->rng, 20) : 4 + pick(&trial->rng, 9);
    CvRNG state = odd < 5 ? odd_states[odd] : trial->rng * 3;
    struct sample *sample = make_sample(trial, trial->channels);
    cvRandArr(&state, sample->array, distribution, first, second);
    report_sample(trial, sample, 0);
    report(trial, (const double[]){(double)(state >> 32), (uint32_t)state}, 2, 0);
    sample_free(sample);
}

static void try_uniform(struct trial *trial)
{
    try_random(trial, CV_RAND_UNI);
}

static void try_normal(struct trial *trial)
{
    try_random(trial, CV_RAND_NORMAL);
}

/* ---- Maps ---- */

static void try_transform(struct trial *trial)
{
    const int to = pick(&trial->rng, 2) ? trial->channels : 1 + pick(&trial->rng, 4);
    const int shift_kind = pick(&trial->rng, 3);
    struct sample *source = make_sample(trial, trial->channels);
    struct sample *mapped = make_sample(trial, to);
    struct sample *matrix = make_reals(trial, to, trial->channels + (shift_kind == 1), -2, 2);
    struct sample *shift = sample_create(&trial->rng, to, 1, matrix->mat.type, -50, 50);
    const bool is_in_place = to == trial->channels && pick(&trial->rng, 3) == 0;
    struct sample *result = is_in_place ? source : mapped;

    cvTransform(source->array, result->array, &matrix->mat, shift_kind == 2 ? &shift->mat : NULL);
    report_sample(trial, result,
                  trial->depth < CV_32F ? 1 : 16 * LARGEST * epsilon_of(trial->depth));
    sample_free(source);
    sample_free(mapped);
    sample_free(matrix);
    sample_free(shift);
}

/* The divisors stay well above 0, so that rounding has a known size. With other than 2 or 3
 * channels, OpenCV multiplies by the divisor. */
static void try_perspective(struct trial *trial)
{
    trial->channels = 2 + trial->channels % 2;
    const int type = CV_MAKETYPE(trial->depth, trial->channels);
    struct sample *source = sample_create(&trial->rng, trial->rows, trial->cols, type, 0, 100);
    struct sample *mapped = make_sample(trial, trial->channels);
    struct sample *matrix = make_reals(trial, trial->channels + 1, trial->channels + 1, 0.25, 2);
    cvPerspectiveTransform(source->array, mapped->array, &matrix->mat);
    report_sample(trial, mapped, 32 * epsilon_of(trial->depth));
    sample_free(source);
    sample_free(mapped);
    sample_free(matrix);
}

/* ---- Statistics ---- */

/* OpenCV adds a few floats in float before it widens them. */
static double sum_tolerance(const struct trial *trial, double size)
{
    return size * (trial->depth == CV_32F ? FLT_EPSILON : 1e-13);
}

static void try_sum(struct trial *trial)
{
    struct sample *sample = make_sample(trial, trial->channels);
    maybe_choose_channel(trial, sample);
    const CvScalar sum = cvSum(sample->array);
    report(trial, sum.val, 4, sum_tolerance(trial, LARGEST * trial->rows * trial->cols));
    sample_free(sample);
}

static void try_avg(struct trial *trial)
{
    struct sample *sample = make_sample(trial, trial->channels);
    struct sample *mask = maybe_make_mask(trial);
    maybe_choose_channel(trial, sample);
    const CvScalar mean = cvAvg(sample->array, mask ? mask->array : NULL);
    report(trial, mean.val, 4, sum_tolerance(trial, LARGEST));
    sample_free(sample);
    sample_free(mask);
}

static void try_norm(struct trial *trial)
{
    static const int flags[] = {0, CV_DIFF, CV_RELATIVE};
    struct sample *first = make_sample(trial, trial->channels);
    struct sample *second = make_sample(trial, trial->channels);
    struct sample *mask = maybe_make_mask(trial);
    const int flag = flags[pick(&trial->rng, 3)];
    const bool has_second = pick(&trial->rng, 3) > 0;
    if (!has_second)
        maybe_choose_channel(trial, first);

    for (int kind = CV_C; kind <= CV_L2; kind *= 2) {
        const double norm = cvNorm(first->array, has_second ? second->array : NULL, kind | flag,
                                   mask ? mask->array : NULL);
        report(trial, &norm, 1, sum_tolerance(trial, norm));
    }
    sample_free(first);
    sample_free(second);
    sample_free(mask);
}

/* ---- Covariance ---- */

enum { MOST_SAMPLE_ARRAYS = 40 };

static void try_covariance_of(struct trial *trial, const CvArr **arrays, int samples, int flags,
                              struct sample *mean)
{
    const int dimensions = mean->mat.rows * mean->mat.cols;
    const int size = flags & CV_COVAR_NORMAL ? dimensions : samples;
    const int terms = flags & CV_COVAR_NORMAL ? samples : dimensions;
    const int type = trial->depth == CV_64F || pick(&trial->rng, 2) ? CV_64FC1 : CV_32FC1;
    struct sample *covariance = sample_create(&trial->rng, size, size, type, 0, 1);
    const int count = flags & (CV_COVAR_ROWS | CV_COVAR_COLS) ? 1 : samples;
    cvCalcCovarMatrix(arrays, count, covariance->array, mean->array, flags);

    /* OpenCV works in the covariance's type, so its error grows with the samples. */
    const double epsilon = MAX(epsilon_of(CV_MAT_DEPTH(covariance->mat.type)),
                               epsilon_of(CV_MAT_DEPTH(mean->mat.type)));
    const double error = 8 * epsilon * sqrt(samples + dimensions) * LARGEST;
    report_sample(trial, mean, error);
    report_sample(trial, covariance,
                  error * LARGEST * terms / (flags & CV_COVAR_SCALE ? samples : 1));
    sample_free(covariance);
}

static void try_covariance(struct trial *trial)
{
    int flags = pick(&trial->rng, 8) | CV_COVAR_ROWS * pick(&trial->rng, 3);
    const bool is_wide = pick(&trial->rng, 3) == 0;
    const int dimensions = is_wide ? 5 + pick(&trial->rng, 40) : trial->channels;
    const bool is_matrix = flags >= CV_COVAR_ROWS;
    const bool is_long = is_matrix && (flags & CV_COVAR_NORMAL);
    const int most = is_long ? (is_wide ? 2000 : INT_MAX) : MOST_SAMPLE_ARRAYS;
    const int samples = 1 + (trial->rows * trial->cols - 1) % most;
    const bool is_by_cols = flags & CV_COVAR_COLS;

    /* OpenCV takes neither of these. */
    if (trial->depth == CV_8S || trial->depth == CV_32S)
        trial->depth = CV_32F;

    const int sample_count = is_matrix ? samples : 1;
    trial->rows = is_by_cols ? dimensions : sample_count;
    trial->cols = is_by_cols ? sample_count : dimensions;
    struct sample *held[MOST_SAMPLE_ARRAYS] = {0};
    const CvArr *arrays[MOST_SAMPLE_ARRAYS];
    for (int i = 0; i < (is_matrix ? 1 : samples); i++) {
        held[i] = make_sample(trial, 1);
        arrays[i] = held[i]->array;
    }
    struct sample *mean =
        make_reals(trial, is_by_cols ? dimensions : 1, is_by_cols ? 1 : dimensions, -100, 100);
    try_covariance_of(trial, arrays, samples, flags, mean);
    sample_free(mean);
    for (int i = 0; i < MOST_SAMPLE_ARRAYS; i++)
        sample_free(held[i]);
}

/* ---- Running ---- */

/* Small ones end around a vector's width, and large ones span segments. */
static void pick_size(struct trial *trial)
{
    static const int most[][2] = {{4, 4}, {20, 40}, {1, 1200}, {6, 3000}, {15000, 1}, {200, 150}};
    const int *limits = most[pick(&trial->rng, sizeof most / sizeof most[0])];
    trial->rows = 1 + pick(&trial->rng, limits[0]);
    trial->cols = 1 + pick(&trial->rng, limits[1]);
}

void run_trials(int kind, int count, bool is_for_gpu, FILE *results)
{
    static const struct {
        const char *name;
        void (*run)(struct trial *trial);
        int lowest_depth;
    } kinds[TRIAL_KINDS] = {
        {"uniform", try_uniform, CV_8U},
        {"normal", try_normal, CV_8U},
        {"transform", try_transform, CV_8U},
        {"perspective", try_perspective, CV_32F},
        {"sum", try_sum, CV_8U},
        {"avg", try_avg, CV_8U},
        {"norm", try_norm, CV_8U},
        {"covariance", try_covariance, CV_8U},
    };
    struct trial trial = {.rng = cvRNG(1000003 * (kind + 1)), .results = results};
    const int lowest = kinds[kind].lowest_depth;
    for (int i = 0; i < count; i++) {
        pick_size(&trial);
        trial.depth = is_for_gpu ? CV_32F : lowest + pick(&trial.rng, CV_64F + 1 - lowest);
        trial.channels = 1 + pick(&trial.rng, 4);
        snprintf(trial.call, sizeof trial.call, "%s %d: %d x %d, depth %d, %d channels",
                 kinds[kind].name, i, trial.rows, trial.cols, trial.depth, trial.channels);
        kinds[kind].run(&trial);
    }
}
