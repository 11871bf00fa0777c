/* Times the cv-style functions in turns with OpenCV's own, and prints JSON. */
#include "bench/measure.h"

#include <opencv2/core/core_c.h>
#include <pointcell_cv/lease.h>

#include <dlfcn.h>
#include <stdio.h>

/* A turn repeats its call up to about this many points, so that the clock can resolve it. */
enum { POINTS_IN_A_TURN = 20000, MOST_TURNS = 101 };

struct library {
    __typeof__(cvRandArr) *fill;
    __typeof__(cvTransform) *transform;
    __typeof__(cvPerspectiveTransform) *perspective;
    __typeof__(cvSum) *sum;
    __typeof__(cvAvg) *avg;
    __typeof__(cvNorm) *norm;
    __typeof__(cvCalcCovarMatrix) *covariance;
};

struct work {
    CvMat *points;
    CvMat *output;
    CvMat *matrix;
};

/* Each returns a number that stands for its answer, unless that is in the output. */
typedef double call(const struct library *library, const struct work *work);

static double uniform(const struct library *library, const struct work *work)
{
    CvRNG rng = cvRNG(1);
    library->fill(&rng, work->output, CV_RAND_UNI, cvScalarAll(-10), cvScalarAll(110));
    return (uint32_t)rng;
}

static double normal(const struct library *library, const struct work *work)
{
    CvRNG rng = cvRNG(1);
    library->fill(&rng, work->output, CV_RAND_NORMAL, cvScalarAll(50), cvScalarAll(5));
    return (uint32_t)rng;
}

static double transform(const struct library *library, const struct work *work)
{
    CvMat affine = *work->matrix;
    affine.rows--;
    library->transform(work->points, work->output, &affine, NULL);
    return 1;
}

static double perspective(const struct library *library, const struct work *work)
{
    library->perspective(work->points, work->output, work->matrix);
    return 1;
}

static double sum(const struct library *library, const struct work *work)
{
    return library->sum(work->points).val[1];
}

static double avg(const struct library *library, const struct work *work)
{
    return library->avg(work->points, NULL).val[1];
}

static double norm(const struct library *library, const struct work *work)
{
    return library->norm(work->points, NULL, CV_L2, NULL);
}

static double covariance(const struct library *library, const struct work *work)
{
    const int channels = CV_MAT_CN(work->points->type);
    const int depth = CV_MAT_DEPTH(work->points->type);
    const CvMat rows = cvMat(work->points->rows, channels, depth, work->points->data.ptr);
    const CvArr *samples = &rows;
    double numbers[4 * 4];
    CvMat result = cvMat(channels, channels, CV_64FC1, numbers);
    library->covariance(&samples, 1, &result, NULL, CV_COVAR_NORMAL | CV_COVAR_ROWS);
    return numbers[0];
}

static struct library load_opencv(int threads)
{
    /* Its internal calls must not find our functions. */
    void *core = dlopen("libopencv_core.so", RTLD_NOW | RTLD_DEEPBIND);
    if (!core)
        die(dlerror());
    ((void (*)(int))dlsym(core, "cvSetNumThreads"))(threads);
    return (struct library){
        dlsym(core, "cvRandArr"),
        dlsym(core, "cvTransform"),
        dlsym(core, "cvPerspectiveTransform"),
        dlsym(core, "cvSum"),
        dlsym(core, "cvAvg"),
        dlsym(core, "cvNorm"),
        dlsym(core, "cvCalcCovarMatrix"),
    };
}

static double time_turn(call *run, const struct library *library, const struct work *work)
{
    const int calls = MAX(POINTS_IN_A_TURN / work->points->rows, 1);
    run(library, work); /* Warms the caches, and wakes the workers. */
    const double start = seconds_now();
    for (int i = 0; i < calls; i++)
        run(library, work);
    return (seconds_now() - start) / calls;
}

/* The larger of the relative gaps between the two libraries' answers, and between their outputs. */
static double disagreement(call *run, const struct library libraries[2], const struct work *work)
{
    struct work other = *work;
    cvCopy(work->points, work->output, NULL);
    other.output = cvCloneMat(work->output);
    const double gap = fabs(run(&libraries[0], work) / run(&libraries[1], &other) - 1);
    const double output_gap = libraries[1].norm(work->output, other.output, CV_RELATIVE_C, NULL);
    cvReleaseMat(&other.output);
    return gap > output_gap || isnan(gap) ? gap : output_gap;
}

static void race(call *run, const struct library libraries[2], const struct work *work,
                 size_t turns)
{
    double seconds[2][MOST_TURNS];
    for (size_t turn = 0; turn < turns; turn++)
        for (size_t side = 0; side < 2; side++)
            seconds[side][turn] = time_turn(run, &libraries[side], work);
    printf("{\"pointcell\": %.4g, \"opencv\": %.4g, \"disagreement\": %g}",
           median(seconds[0], turns), median(seconds[1], turns),
           disagreement(run, libraries, work));
}

static struct work make_work(int count, int type)
{
    const int size = CV_MAT_CN(type) + 1;
    const struct work work = {cvCreateMat(count, 1, type), cvCreateMat(count, 1, type),
                              cvCreateMat(size, size, CV_64FC1)};
    CvRNG rng = cvRNG(2);
    cvRandArr(&rng, work.points, CV_RAND_UNI, cvScalarAll(0), cvScalarAll(100));
    cvRandArr(&rng, work.matrix, CV_RAND_UNI, cvScalarAll(0.1), cvScalarAll(0.7));
    return work;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        call *run;
    } calls[] = {
        {"uniform", uniform},
        {"normal", normal},
        {"transform", transform},
        {"sum", sum},
        {"avg", avg},
        {"norm", norm},
        {"covariance", covariance},
        {"perspective", perspective},
    };
    if (argc != 5)
        die("expected POINTS TYPE THREADS TURNS");
    const int type = (int)number_argument(argv[2]);
    const int threads = (int)number_argument(argv[3]);
    const size_t turns = (size_t)MIN(number_argument(argv[4]), MOST_TURNS);
    pcell_cv_use_lease(lease_workers(PCELL_DEVICE_CPU, (unsigned)threads));
    const struct library libraries[] = {
        {cvRandArr, cvTransform, cvPerspectiveTransform, cvSum, cvAvg, cvNorm, cvCalcCovarMatrix},
        load_opencv(threads),
    };

    const struct work work = make_work((int)number_argument(argv[1]), type);
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
        if (calls[i].run == perspective && CV_MAT_DEPTH(type) < CV_32F)
            continue;
        printf("%s\"%s\": ", i == 0 ? "{" : ",\n", calls[i].name);
        race(calls[i].run, libraries, &work, turns);
    }
    printf("}\n");
    return cvGetErrStatus() == CV_StsOk ? EXIT_SUCCESS : EXIT_FAILURE;
}
