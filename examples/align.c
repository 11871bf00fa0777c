/* Aligns two arrays of points. Once pointcell is installed:
 *
 *     cc align.c $(pkg-config --cflags --libs pointcell)
 */
#include <pointcell/pointcell.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 100, COUNT = SIDE * SIDE };

/* Samples some hills, shifted along x. Your own points would take their place. */
static void sample_hills(float shift, float *xyz)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++, xyz += 3) {
            const float x = 0.1F * (float)column;
            const float y = 0.1F * (float)row;
            xyz[0] = x + shift;
            xyz[1] = y;
            xyz[2] = sinf(x) * cosf(0.7F * y);
        }
    }
}

int main(void)
{
    static float source[3 * COUNT];
    static float target[3 * COUNT];
    const float shift = 0.25F;
    sample_hills(0, source);
    sample_hills(shift, target);

    /* The two NULLs ask for all CPU cores and for the default options. */
    pcell_registration result;
    pcell_registration_init(&result);
    if (pcell_register(NULL, pcell_points_f32(source, COUNT), pcell_points_f32(target, COUNT), NULL,
                       &result) != PCELL_OK) {
        fprintf(stderr, "align: %s\n", pcell_last_error());
        return EXIT_FAILURE;
    }

    printf("%s after %u iterations\n", pcell_outcome_name(result.outcome), result.iterations);
    for (int row = 0; row < 4; row++) {
        const double *m = result.transform.m[row];
        printf("%9.5f %9.5f %9.5f %9.5f\n", m[0], m[1], m[2], m[3]);
    }

    const bool found_shift = fabs(result.transform.m[0][3] - shift) < 1e-3;
    return result.outcome == PCELL_CONVERGED && found_shift ? EXIT_SUCCESS : EXIT_FAILURE;
}
