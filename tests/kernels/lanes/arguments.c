#include "tests/kernels/lanes/arguments.h"

#include "tests/common/clouds.h"

#include <float.h>
#include <math.h>

/* Each also comes with a minus sign. */
static const double special_sizes[] = {0,
                                       0.25,
                                       0.5,
                                       1,
                                       1.5,
                                       2,
                                       3,
                                       27,
                                       M_PI_2,
                                       M_PI,
                                       89.25,
                                       710.25,
                                       149,
                                       1074,
                                       128,
                                       1024,
                                       0x1p20,
                                       0x1p44,
                                       0x1p23 + 1,
                                       0x1p52 + 1,
                                       FLT_TRUE_MIN,
                                       FLT_MIN,
                                       FLT_MAX,
                                       DBL_TRUE_MIN,
                                       DBL_MIN,
                                       DBL_MAX,
                                       0x1p23 - 0.5,
                                       0x1p52 - 0.5,
                                       INFINITY,
                                       NAN};

enum { SPECIAL_COUNT = 2 * COUNT_OF(special_sizes) };

struct format {
    int digits;
    int least_exponent; /* Of the least subnormal. */
    int overflow_exponent;
};

static const struct format floats = {FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG, FLT_MAX_EXP};
static const struct format doubles = {DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG, DBL_MAX_EXP};

double number_at(const void *numbers, size_t bytes, size_t index)
{
    if (bytes == sizeof(float))
        return ((const float *)numbers)[index];
    return ((const double *)numbers)[index];
}

static void set_number(void *numbers, size_t bytes, size_t index, double value)
{
    if (bytes == sizeof(float))
        ((float *)numbers)[index] = (float)value;
    else
        ((double *)numbers)[index] = value;
}

static double special_value(size_t index)
{
    return index % 2 ? -special_sizes[index / 2] : special_sizes[index / 2];
}

/* Of either sign, with a size between two powers of two. */
static double draw_by_exponent(uint64_t *seed, int least, int greatest)
{
    const int exponent = least + (int)random_below(seed, (size_t)(greatest - least));
    const double size = ldexp(random_between(seed, 1, 2), exponent);
    return random_below(seed, 2) ? size : -size;
}

static double draw(uint64_t *seed, const struct format *format)
{
    switch (random_below(seed, 6)) {
    case 0:
        return draw_by_exponent(seed, format->least_exponent, format->overflow_exponent);
    case 1:
        return draw_by_exponent(seed, -format->digits, format->digits + 1);
    case 2:
        return random_between(seed, -2, 2);
    case 3:
        return 1 + draw_by_exponent(seed, -format->digits, 0);
    case 4:
        return (double)(round(draw_by_exponent(seed, 0, format->digits - 8)) * M_PI_2l);
    default:
        return random_between(seed, format->least_exponent, format->overflow_exponent);
    }
}

/* Left to chance, most powers would be out of range and most angles on an axis. */
static double draw_partner(enum function function, double x, uint64_t *seed,
                           const struct format *format)
{
    if (random_below(seed, 4) == 0)
        return draw(seed, format);
    if (function != POW)
        return x * draw_by_exponent(seed, -3, 3);
    const double octaves = random_between(seed, format->least_exponent, format->overflow_exponent);
    const double exponent = octaves / log2(fabs(x));
    return x < 0 ? round(exponent) : exponent;
}

struct arguments make_arguments(enum function function, size_t bytes)
{
    const struct format *format = bytes == sizeof(float) ? &floats : &doubles;
    const struct arguments arguments = {bytes, test_memory(ARGUMENT_COUNT, bytes),
                                        test_memory(ARGUMENT_COUNT, bytes)};
    size_t i = 0;
    for (; i < (size_t)SPECIAL_COUNT * SPECIAL_COUNT; i++) {
        set_number(arguments.x, bytes, i, special_value(i / SPECIAL_COUNT));
        set_number(arguments.y, bytes, i, special_value(i % SPECIAL_COUNT));
    }
    for (uint64_t seed = function; i < ARGUMENT_COUNT; i++) {
        set_number(arguments.x, bytes, i, draw(&seed, format));
        const double x = number_at(arguments.x, bytes, i);
        set_number(arguments.y, bytes, i, draw_partner(function, x, &seed, format));
    }
    return arguments;
}
