/* Matches the SIFT descriptors of two pictures of a wall, finds the homography between them, and
 * compares it with the published one. The folder holds img1_sift.npy, img1_sift_xy.npy, the same
 * for img2, and H1to2.txt. Once pointcell is installed:
 *
 *     cc cv_homography.c $(pkg-config --cflags --libs pointcell-cv)
 *     ./a.out descriptors/graf
 */
#include <opencv/cv.h>
#include <pointcell/files.h>

#include <stdio.h>

enum { WIDTH = 800, HEIGHT = 640, CORNERS = 4 };

static const double RATIO = 0.8;
static const double TOLERANCE_PIXELS = 3;

static int stop_at_error(int status, const char *function, const char *cause, const char *file,
                         int line, void *user_data)
{
    cvStdErrReport(status, function, cause, file, line, user_data);
    exit(EXIT_FAILURE);
}

static CvMat *read_matrix(const char *folder, const char *name, pcell_type type, int depth)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    pcell_array *array = NULL;
    const pcell_status status = pcell_array_read(path, &array);
    if (status != PCELL_OK || pcell_array_vectors(array).type != type) {
        fprintf(stderr, "%s: %s\n", name,
                status != PCELL_OK ? pcell_last_error() : "its numbers have the wrong type");
        exit(EXIT_FAILURE);
    }
    const pcell_vectors rows = pcell_array_vectors(array);
    const CvMat view = cvMat((int)rows.count, (int)rows.dimensions, depth, (void *)rows.data);
    CvMat *matrix = cvCloneMat(&view);
    pcell_array_free(array);
    return matrix;
}

/* Gives a row for each match: the numbers of its keypoints in the two pictures. */
static CvMat *match_pictures(const char *folder, int *count)
{
    CvMat *first = read_matrix(folder, "img1_sift.npy", PCELL_UINT8, CV_8U);
    CvMat *second = read_matrix(folder, "img2_sift.npy", PCELL_UINT8, CV_8U);
    CvMat *matches = cvCreateMat(first->rows, 2, CV_32SC1);
    *count = cvMatchDescriptors(first, second, matches, NULL, CV_L2, 1, RATIO, 0);
    cvReleaseMat(&first);
    cvReleaseMat(&second);
    return matches;
}

static CvMat *matched_points(const char *folder, const char *name, const CvMat *matches, int count,
                             int picture)
{
    CvMat *keypoints = read_matrix(folder, name, PCELL_FLOAT32, CV_32F);
    CvMat *points = cvCreateMat(count, 1, CV_32FC2);
    cvReshape(keypoints, keypoints, 2, 0);
    for (int i = 0; i < count; i++)
        cvSet1D(points, i, cvGet1D(keypoints, CV_MAT_ELEM(*matches, int, i, picture)));
    cvReleaseMat(&keypoints);
    return points;
}

static int find_homography(const char *folder, CvMat *homography)
{
    int count = 0;
    CvMat *matches = match_pictures(folder, &count);
    CvMat *from = matched_points(folder, "img1_sift_xy.npy", matches, count, 0);
    CvMat *to = matched_points(folder, "img2_sift_xy.npy", matches, count, 1);
    CvMat *inliers = cvCreateMat(count, 1, CV_8UC1);

    const int is_found = cvFindHomography(from, to, homography, CV_RANSAC, 3, inliers);
    printf("%d matches, of which %.0f are inliers\n", count, cvSum(inliers).val[0]);

    cvReleaseMat(&matches);
    cvReleaseMat(&from);
    cvReleaseMat(&to);
    cvReleaseMat(&inliers);
    return is_found;
}

static void map_corners(const CvMat *homography, CvPoint2D64f mapped[CORNERS])
{
    CvPoint2D64f corners[CORNERS] = {{0, 0}, {WIDTH, 0}, {0, HEIGHT}, {WIDTH, HEIGHT}};
    const CvMat source = cvMat(1, CORNERS, CV_64FC2, corners);
    CvMat destination = cvMat(1, CORNERS, CV_64FC2, mapped);
    cvPerspectiveTransform(&source, &destination, homography);
}

static double largest_corner_error(const char *folder, const CvMat *homography)
{
    CvPoint2D64f found[CORNERS];
    CvPoint2D64f expected[CORNERS];
    CvMat *published = read_matrix(folder, "H1to2.txt", PCELL_FLOAT64, CV_64F);
    map_corners(homography, found);
    map_corners(published, expected);
    cvReleaseMat(&published);

    double largest = 0;
    for (int i = 0; i < CORNERS; i++)
        largest = fmax(largest, hypot(found[i].x - expected[i].x, found[i].y - expected[i].y));
    return largest;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: cv_homography FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    cvRedirectError(stop_at_error, NULL, NULL);

    double entries[3][3];
    CvMat homography = cvMat(3, 3, CV_64FC1, entries);
    if (!find_homography(argv[1], &homography)) {
        fputs("the matches agree on no homography\n", stderr);
        return EXIT_FAILURE;
    }
    for (int row = 0; row < 3; row++)
        printf("%12.6g %12.6g %12.6g\n", entries[row][0], entries[row][1], entries[row][2]);

    const double error = largest_corner_error(argv[1], &homography);
    printf("the corners are within %.2f pixels of the published ones\n", error);
    return error <= TOLERANCE_PIXELS ? EXIT_SUCCESS : EXIT_FAILURE;
}
