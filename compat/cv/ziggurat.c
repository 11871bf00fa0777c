/* Unlike the rest of pointcell this uses libm's exp and log, because OpenCV's bits come from them.
 */
#include "compat/cv/ziggurat.h"

#include "compat/cv/kernels/generator.h"

#include <float.h>
#include <math.h>
#include <pthread.h>

enum { LAYERS = 128 };

static const double TAIL_START = 3.442619855899;
static const double LAYER_AREA = 9.91256303526217e-3;
static const double DRAW_RANGE = 0x1p31;

/* Layer 0 is the base, with the tail. The others go from the top down. */
static struct layer {
    uint32_t core; /* A smaller draw lies under the curve at any height in the layer. */
    float width;   /* Of one unit of a draw. */
    float floor;   /* The curve's height at the layer's outer edge. */
} layers[LAYERS];

static double bell(double x)
{
    return exp(-0.5 * x * x);
}

static struct layer layer_between(double inner, double outer)
{
    return (struct layer){
        .core = (uint32_t)(inner / outer * DRAW_RANGE),
        .width = (float)(outer / DRAW_RANGE),
        .floor = (float)bell(outer),
    };
}

static void stack_layers(void)
{
    double outer = TAIL_START;
    for (int i = LAYERS - 1; i > 0; i--) {
        const double inner = i > 1 ? sqrt(-2 * log(LAYER_AREA / outer + bell(outer))) : 0;
        layers[i] = layer_between(inner, outer);
        outer = inner;
    }
    layers[0] = layer_between(TAIL_START, LAYER_AREA / bell(TAIL_START));
    layers[0].floor = 1; /* The base needs none, and the top layer needs a ceiling. */
}

/* Unlike a uniform draw, this reads before it steps. */
INLINE uint32_t draw(uint64_t *state)
{
    const uint32_t bits = (uint32_t)*state;
    *state = stepped(*state);
    return bits;
}

INLINE float draw_fraction(uint64_t *state)
{
    return (float)draw(state) * 0x1p-32F;
}

INLINE float draw_tail(uint64_t *state)
{
    const float rounded_start = 3.442620F;
    const double rounded_reciprocal = 0.2904764;
    for (;;) {
        const float excess = (float)(-logf(draw_fraction(state) + FLT_MIN) * rounded_reciprocal);
        const float limit = -logf(draw_fraction(state) + FLT_MIN);
        if (limit + limit >= excess * excess)
            return rounded_start + excess;
    }
}

INLINE float draw_normal(uint64_t *state)
{
    for (;;) {
        const uint32_t bits = draw(state);
        const struct layer *layer = &layers[bits % LAYERS];
        const int32_t position = (int32_t)bits;
        const float x = (float)position * layer->width;
        if (__builtin_expect((position < 0 ? 0 - bits : bits) < layer->core, 1))
            return x;
        if (layer == layers)
            return position > 0 ? draw_tail(state) : -draw_tail(state);
        const float height = layer->floor + draw_fraction(state) * (layer[-1].floor - layer->floor);
        if (height < bell(x))
            return x;
    }
}

uint64_t draw_normals(uint64_t state, size_t count, float *normals)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, stack_layers);
    for (size_t i = 0; i < count; i++)
        normals[i] = draw_normal(&state);
    return state;
}
