#ifndef TESTS_COMMON_NUMBERS_H
#define TESTS_COMMON_NUMBERS_H

#include <math.h>
#include <stdbool.h>

/* The same bits, or both NaN: processors differ in the sign and payload that they give one. */
static inline bool same_number(double a, double b)
{
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    return a == b && !signbit(a) == !signbit(b);
}

#endif
