/* Makes points with OpenCV's C API, moves them, and finds the motion again. Once pointcell is
 * installed:
 *
 *     cc cv_points.c $(pkg-config --cflags --libs pointcell-cv)
 */
#include <opencv/cv.h>

#include <stdio.h>

enum { COUNT = 20000 };

static CvMat *sample_hills(CvRNG *rng)
{
    CvMat *points = cvCreateMat(COUNT, 1, CV_32FC3);
    cvRandArr(rng, points, CV_RAND_UNI, cvScalarAll(-5), cvScalarAll(5));
    for (int i = 0; i < COUNT; i++) {
        CvPoint3D32f *point = &CV_MAT_ELEM(*points, CvPoint3D32f, i, 0);
        point->z = sinf(point->x) * cosf(0.7F * point->y);
    }
    return points;
}

int main(void)
{
    cvRedirectError(cvStdErrReport, NULL, NULL);

    const double c = cos(0.1);
    const double s = sin(0.1);
    double entries[4][4] = {{c, -s, 0, 0.3}, {s, c, 0, -0.2}, {0, 0, 1, 0.1}, {0, 0, 0, 1}};
    const CvMat motion = cvMat(4, 4, CV_64FC1, entries);
    CvMat top_rows;

    /* The two sets lie on the same hills, but share no point. */
    CvRNG rng = cvRNG(1);
    CvMat *source = sample_hills(&rng);
    CvMat *target = sample_hills(&rng);
    cvTransform(target, target, cvGetRows(&motion, &top_rows, 0, 3, 1), NULL);

    CvMat *found = cvCreateMat(4, 4, CV_64FC1);
    double fitness = 0;
    const int outcome =
        cvRegisterICP(source, target, found, CV_ICP_PLANE_TO_PLANE,
                      cvTermCriteria(CV_TERMCRIT_ITER, 100, 0), 0, 0, &fitness, NULL);
    const double error = cvNorm(found, &motion, CV_C, NULL);
    printf("%.0f%% of the points found a partner, and the motion is right to %.1g\n", 100 * fitness,
           error);

    cvReleaseMat(&source);
    cvReleaseMat(&target);
    cvReleaseMat(&found);
    return outcome == CV_ICP_CONVERGED && error < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
