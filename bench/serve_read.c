/* For each line of input, reads a cloud and answers with a line of JSON. serve_readers.py does the
 * same for the peers. */
#include "bench/measure.h"
#include "support/view.h"

#include <stdio.h>
#include <stdlib.h>

static void answer(const char *path)
{
    pcell_cloud *cloud = NULL;
    const double start = seconds_now();
    require(pcell_cloud_read(path, &cloud));
    const double seconds = seconds_now() - start;

    const pcell_points points = pcell_cloud_points(cloud);
    double sums[3] = {0};
    for (size_t row = 0; row < points.count; row++) {
        double point[3];
        view_read(points, row, point);
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += point[axis];
    }
    printf("{\"seconds\": %.9f, \"points\": %zu, ", seconds, points.count);
    printf("\"sums\": [%.17g, %.17g, %.17g]}\n", sums[0], sums[1], sums[2]);
    fflush(stdout);
    pcell_cloud_free(cloud);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        die("expected FILE");
    while (getchar() == '\n')
        answer(argv[1]);
    return EXIT_SUCCESS;
}
