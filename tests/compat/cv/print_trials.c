/* Writes the results of some trials to standard output. It is linked once against OpenCV, and once
 * against pointcell. With no arguments it makes a call that only OpenCV covers, and prints that. */
#include "tests/compat/cv/trials.h"

#include <opencv2/core/core_c.h>

enum { NORM_HAMMING = 6 };

int main(int argc, char **argv)
{
    if (argc == 3) {
        run_trials(atoi(argv[1]) % TRIAL_KINDS, atoi(argv[2]), false, stdout);
        return EXIT_SUCCESS;
    }
    uchar bytes[] = {0xff, 0x03, 0x10, 0, 0};
    const CvMat five_channels = cvMat(1, 1, CV_8UC(5), bytes);
    const CvMat row = cvMat(1, 5, CV_8UC1, bytes);
    printf("%g %g", cvNorm(&row, NULL, NORM_HAMMING, NULL),
           cvNorm(&five_channels, NULL, CV_L1, NULL));
    printf(" %d", cvGetErrStatus());
    return EXIT_SUCCESS;
}
