/* The functions of lane_math.h: against libm in long double, and each build against the others. */
#include "codelets/gpu.h"
#include "runtime/isa.h"
#include "tests/common/clouds.h"
#include "tests/common/numbers.h"
#include "tests/kernels/lanes/arguments.h"

#include <float.h>
#include <math.h>

GPU_KERNEL(lane_floats);
GPU_KERNEL(lane_doubles);

static const struct expectation {
    const char *name;
    double ulps;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
} expectations[FUNCTION_COUNT] = {
    [ACOS] = {"acos", 2.5, acosl, NULL},  [ASIN] = {"asin", 3, asinl, NULL},
    [ATAN] = {"atan", 1.5, atanl, NULL},  [ATAN2] = {"atan2", 2, NULL, atan2l},
    [CBRT] = {"cbrt", 1.5, cbrtl, NULL},  [CEIL] = {"ceil", 0, ceill, NULL},
    [COS] = {"cos", 2, cosl, NULL},       [COSH] = {"cosh", 2, coshl, NULL},
    [EXP] = {"exp", 1.5, expl, NULL},     [EXP2] = {"exp2", 1.5, exp2l, NULL},
    [FLOOR] = {"floor", 0, floorl, NULL}, [LOG] = {"log", 1.5, logl, NULL},
    [LOG2] = {"log2", 2, log2l, NULL},    [POW] = {"pow", 2, NULL, powl},
    [SIN] = {"sin", 2, sinl, NULL},       [SINH] = {"sinh", 2.5, sinhl, NULL},
    [SQRT] = {"sqrt", 0.5, sqrtl, NULL},  [TAN] = {"tan", 4, tanl, NULL},
    [TANH] = {"tanh", 3, tanhl, NULL},
};

static const struct type {
    const char *name;
    size_t bytes;
    int digits;
    double least_normal;
    double greatest;
    double angle_limit;
    apply_function *scalar;
    apply_function *vector[ISA_COUNT];
    const char *gpu;
    const void *cuda_image;
} types[] = {
    {
        .name = "lane_floats",
        .bytes = sizeof(float),
        .digits = FLT_MANT_DIG,
        .least_normal = FLT_MIN,
        .greatest = FLT_MAX,
        .angle_limit = 0x1p20,
        .scalar = scalar_floats,
#ifdef HAVE_AVX_KERNELS
        .vector = {vector_floats_generic, vector_floats_avx2, vector_floats_avx512},
#else
        .vector = {vector_floats_generic},
#endif
        .gpu = lane_floats_gpu_text,
        .cuda_image = CUDA_IMAGE(lane_floats),
    },
    {
        .name = "lane_doubles",
        .bytes = sizeof(double),
        .digits = DBL_MANT_DIG,
        .least_normal = DBL_MIN,
        .greatest = DBL_MAX,
        .angle_limit = 0x1p44,
        .scalar = scalar_doubles,
#ifdef HAVE_AVX_KERNELS
        .vector = {vector_doubles_generic, vector_doubles_avx2, vector_doubles_avx512},
#else
        .vector = {vector_doubles_generic},
#endif
        .gpu = lane_doubles_gpu_text,
        .cuda_image = CUDA_IMAGE(lane_doubles),
    },
};

enum { TYPE_COUNT = COUNT_OF(types), SEGMENT_LENGTH = 1024, GROUP_SIZE = 64 };

static void *results_of(apply_function *apply, enum function function, struct arguments arguments)
{
    void *results = test_memory(ARGUMENT_COUNT, arguments.bytes);
    apply(function, ARGUMENT_COUNT, arguments.x, arguments.y, results);
    return results;
}

static long double exact_result(const struct type *type, enum function function, double x, double y)
{
    const struct expectation *expected = &expectations[function];
    const bool takes_angle = function == SIN || function == COS || function == TAN;
    if (takes_angle && fabs(x) > type->angle_limit)
        return NAN;
    return expected->of_one ? expected->of_one(x) : expected->of_two(x, y);
}

/* Infinite if the result is wrong in kind: NaN or not, in its sign, or by missing an exact zero or
 * infinity. To overflow counts as reaching the number after the greatest. */
static double error_in_ulps(const struct type *type, double result, long double exact)
{
    if (isnan(result) || isnan(exact))
        return isnan(result) && isnan(exact) ? 0 : INFINITY;
    if (!signbit(result) != !signbit(exact))
        return INFINITY;
    if (exact == 0 || isinf(exact))
        return result == exact ? 0 : INFINITY;

    const long double overflow = ldexpl(1, ilogb(type->greatest) + 1);
    const long double size = fminl(fabsl(exact), overflow);
    const int exponent = ilogbl(fmaxl(size, type->least_normal));
    const long double ulp = ldexpl(1, exponent + 1 - type->digits);
    return (double)(fabsl(fminl(fabs(result), overflow) - size) / ulp);
}

START_TEST(agrees_with_libm)
{
    const struct type *type = &types[_i / FUNCTION_COUNT];
    const enum function function = (enum function)(_i % FUNCTION_COUNT);
    const struct arguments arguments = make_arguments(function, type->bytes);
    const void *results = results_of(type->scalar, function, arguments);

    for (size_t i = 0; i < ARGUMENT_COUNT; i++) {
        const double x = number_at(arguments.x, type->bytes, i);
        const double y = number_at(arguments.y, type->bytes, i);
        const double result = number_at(results, type->bytes, i);
        const double error = error_in_ulps(type, result, exact_result(type, function, x, y));
        if (error > expectations[function].ulps)
            ck_abort_msg("%s: %s(%a, %a) = %a is off by %g ulps", type->name,
                         expectations[function].name, x, y, result, error);
    }
}

static double result_of(const struct type *type, enum function function, double x, double y)
{
    const float floats[] = {(float)x, (float)y};
    const double doubles[] = {x, y};
    float narrow = 0;
    double wide = 0;
    if (type->bytes == sizeof(float)) {
        type->scalar(function, 1, &floats[0], &floats[1], &narrow);
        return narrow;
    }
    type->scalar(function, 1, &doubles[0], &doubles[1], &wide);
    return wide;
}

START_TEST(round_results_are_exact)
{
    const struct type *type = &types[_i];
    for (int n = -126; n < 128; n++) {
        ck_assert_double_eq(result_of(type, EXP2, n, 0), ldexp(1, n));
        ck_assert_double_eq(result_of(type, POW, 2, n), ldexp(1, n));
        ck_assert_double_eq(result_of(type, LOG2, ldexp(1, n), 0), n);
        ck_assert_double_eq(result_of(type, CBRT, n * n * n, 0), n);
    }
    ck_assert_double_eq(result_of(type, EXP, 0, 0), 1);
    ck_assert_double_eq(result_of(type, COS, 0, 0), 1);
    ck_assert_double_eq(result_of(type, COSH, 0, 0), 1);
    ck_assert_double_eq(result_of(type, TANH, INFINITY, 0), 1);
    ck_assert_double_eq(result_of(type, POW, -1, INFINITY), 1);
}

static void assert_bits_of_scalar(const struct type *type, enum function function,
                                  struct arguments arguments, const void *results)
{
    const void *scalar_results = results_of(type->scalar, function, arguments);
    for (size_t i = 0; i < ARGUMENT_COUNT; i++) {
        const double result = number_at(results, type->bytes, i);
        const double expected = number_at(scalar_results, type->bytes, i);
        if (!same_number(result, expected))
            ck_abort_msg("%s: %s(%a, %a) is %a, not %a", type->name, expectations[function].name,
                         number_at(arguments.x, type->bytes, i),
                         number_at(arguments.y, type->bytes, i), result, expected);
    }
}

START_TEST(vectors_give_the_same_bits)
{
    const struct type *type = &types[_i % TYPE_COUNT];
    pcell_isa isa = PCELL_ISA_GENERIC;
    assert_ok(isa_choose((pcell_isa)(_i / TYPE_COUNT), &isa));
    for (enum function function = 0; function < FUNCTION_COUNT; function++) {
        const struct arguments arguments = make_arguments(function, type->bytes);
        const void *results = results_of(type->vector[isa], function, arguments);
        assert_bits_of_scalar(type, function, arguments, results);
    }
}

static pcell_code register_kernel(const struct type *type)
{
    const pcell_codelet codelet = {
        .size = sizeof codelet,
        .name = type->name,
        .param_bytes = sizeof(uint32_t),
        .roles = {PCELL_SPLIT_INPUT, PCELL_SPLIT_INPUT, PCELL_SPLIT_OUTPUT},
        .gpu = type->gpu,
        .group_size = GROUP_SIZE,
        .cuda_image = type->cuda_image,
    };
    pcell_code code = 0;
    assert_ok(pcell_codelet_register(&codelet, &code));
    return code;
}

static void *device_results(pcell_lease *lease, pcell_code code, uint32_t function,
                            struct arguments arguments)
{
    void *results = test_memory(ARGUMENT_COUNT, arguments.bytes);
    const void *arrays[] = {arguments.x, arguments.y, results};
    pcell_binding bindings[COUNT_OF(arrays)];
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        bindings[i].bytes = arguments.bytes;
        assert_ok(
            pcell_buffer_wrap(arrays[i], ARGUMENT_COUNT * arguments.bytes, &bindings[i].buffer));
    }
    const pcell_range range = {.count = ARGUMENT_COUNT, .segment_length = SEGMENT_LENGTH};
    assert_ok(pcell_run(lease, code, range, &function, bindings, NULL));
    for (int i = 0; i < COUNT_OF(arrays); i++)
        pcell_buffer_free(bindings[i].buffer);
    return results;
}

START_TEST(devices_give_the_same_bits)
{
    const struct type *type = &types[_i % TYPE_COUNT];
    const unsigned kind = _i < TYPE_COUNT ? PCELL_DEVICE_OPENCL : PCELL_DEVICE_CUDA;
    if (!has_devices(kind))
        return;
    pcell_lease *lease = capped_lease(kind, 0);
    const pcell_code code = register_kernel(type);
    for (enum function function = 0; function < FUNCTION_COUNT; function++) {
        const struct arguments arguments = make_arguments(function, type->bytes);
        const void *results = device_results(lease, code, function, arguments);
        assert_bits_of_scalar(type, function, arguments, results);
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("math in lanes");
    TCase *cpu = add_case(suite, "cpu");
    tcase_add_loop_test(cpu, agrees_with_libm, 0, TYPE_COUNT * FUNCTION_COUNT);
    tcase_add_loop_test(cpu, round_results_are_exact, 0, TYPE_COUNT);
    tcase_add_loop_test(cpu, vectors_give_the_same_bits, 0, TYPE_COUNT * ISA_COUNT);

    TCase *opencl = add_case(suite, "opencl");
    tcase_set_tags(opencl, "opencl");
    tcase_add_loop_test(opencl, devices_give_the_same_bits, 0, TYPE_COUNT);

    TCase *cuda = add_case(suite, "cuda");
    tcase_set_tags(cuda, "cuda");
    tcase_add_loop_test(cuda, devices_give_the_same_bits, TYPE_COUNT, 2 * TYPE_COUNT);
    return suite;
}
