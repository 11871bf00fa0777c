/* Matches two sets of descriptors, cv-style. Once pointcell is installed:
 *
 *     cc cv_match.c $(pkg-config --cflags --libs pointcell-cv)
 */
#include <opencv/cv.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 500, DIMENSIONS = 128 };

int main(void)
{
    /* Random bytes, and the same rows backwards. Your own descriptors would take their place. */
    static uchar rows[2][ROWS][DIMENSIONS];
    CvMat set1 = cvMat(ROWS, DIMENSIONS, CV_8UC1, rows[0]);
    const CvMat set2 = cvMat(ROWS, DIMENSIONS, CV_8UC1, rows[1]);
    CvRNG random = cvRNG(1);
    cvRandArr(&random, &set1, CV_RAND_UNI, cvScalarAll(0), cvScalarAll(256));
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < DIMENSIONS; i++)
            rows[1][ROWS - 1 - row][i] = rows[0][row][i];

    int pairs[ROWS][2] = {{0}};
    CvMat matches = cvMat(ROWS, 2, CV_32SC1, pairs);
    const int count =
        cvMatchDescriptors(&set1, &set2, &matches, NULL, CV_L2, 1, 0.8, CV_MATCH_CROSS_CHECK);
    printf("%d matches; the first pairs row %d with row %d\n", count, pairs[0][0], pairs[0][1]);
    return count == ROWS && pairs[0][1] == ROWS - 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
