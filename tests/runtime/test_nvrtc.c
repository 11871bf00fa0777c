/* Kernel texts become CUDA images, which takes no GPU. */
#include "runtime/nvrtc.h"
#include "support/memory.h"
#include "tests/runtime/process.h"

#include <stdio.h>
#include <stdlib.h>

extern const char *const every_text[];

enum { HOPPER = 90, FUTURE_GPU = 990, ANCIENT_GPU = 11 };

static const char ARITHMETIC[] =
    "float blend(float a, float b) { return a * b + pcell_sqrt(a) / b; }\n"
    "PCELL_KERNEL void work(pcell_share share, PCELL_GLOBAL float *x, PCELL_GLOBAL double *y)\n"
    "{\n"
    "    const size_t i = (uint8_t)pcell_thread();\n"
    "    const bool is_last = i + 1 == pcell_count(share);\n"
    "    x[i] = is_last ? INFINITY : x[i] < 0 ? NAN : blend(x[i], x[i + 1]);\n"
    "    y[i] = pcell_sqrt(y[i]);\n"
    "}\n";

static bool have_nvrtc(void)
{
    if (nvrtc_load() == PCELL_OK)
        return true;
    puts("skipped: compiling texts for CUDA, since there is no NVRTC");
    fflush(stdout);
    return false;
}

static void assert_becomes_machine_code(const char *text)
{
    struct cuda_image image;
    assert_ok(nvrtc_compile(text, HOPPER, &image));
    ck_assert_mem_eq(image.content, "\177ELF", 4);
    memory_free(image.content);
}

START_TEST(every_built_in_text_compiles)
{
    if (!have_nvrtc())
        return;
    ck_assert_ptr_nonnull(every_text[0]);
    for (const char *const *text = every_text; *text; text++)
        assert_becomes_machine_code(*text);
}
END_TEST

START_TEST(compound_literals_compile_and_their_look_alikes_are_left_alone)
{
    if (!have_nvrtc())
        return;
    assert_becomes_machine_code(
        "struct pair { int a, b; };\n"
        "int sum(struct pair pair) { return pair.a + pair.b; }\n"
        "struct pair no_return(void) { return(struct pair){1, 2}; }\n"
        "PCELL_KERNEL void work(pcell_share share, PCELL_GLOBAL int *x)\n"
        "{\n"
        "    const int n = *x;\n"
        "    struct pair pair = n ? (struct pair){n, 1} : ( const struct pair )\n{1, n};\n"
        "    if (n) { *x = sum((struct pair){pair.b, no_return().a}); }\n"
        "}\n");
}
END_TEST

START_TEST(a_newer_gpu_gets_ptx_that_rounds_as_the_cpu_does)
{
    if (!have_nvrtc())
        return;
    struct cuda_image image;
    assert_ok(nvrtc_compile(ARITHMETIC, FUTURE_GPU, &image));
    const char *ptx = image.content;
    const char *wanted[] = {".entry work", "mul.rn.f32",  "add.rn.f32",
                            "div.rn.f32",  "sqrt.rn.f32", "sqrt.rn.f64"};
    for (int i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_msg(strstr(ptx, wanted[i]), "the PTX has no %s", wanted[i]);
    ck_assert_ptr_null(strstr(ptx, "fma."));
    ck_assert_ptr_null(strstr(ptx, ".ftz"));
    memory_free(image.content);
}
END_TEST

START_TEST(images_are_cached_by_content_and_made_again_if_damaged)
{
    if (!have_nvrtc())
        return;
    const char *images = "pointcell/cuda/*";
    setenv("XDG_CACHE_HOME", scratch_path(""), 1);
    assert_becomes_machine_code(ARITHMETIC);
    ck_assert_uint_eq(each_match(images, backdate), 1);
    assert_becomes_machine_code(ARITHMETIC);
    ck_assert_uint_eq(each_match(images, assert_still_backdated), 1);

    each_match(images, cut_short);
    assert_becomes_machine_code(ARITHMETIC);
    assert_becomes_machine_code("PCELL_KERNEL void other(pcell_share share) {}");
    ck_assert_uint_eq(each_match(images, NULL), 2);
}
END_TEST

START_TEST(a_mistake_is_reported_with_its_line)
{
    if (!have_nvrtc())
        return;
    struct cuda_image image;
    const char *text = "PCELL_KERNEL void broken(pcell_share share)\n{\n    missing();\n}\n";
    assert_error(nvrtc_compile(text, HOPPER, &image), PCELL_ERROR_DEVICE, "text(3)");
    ck_assert_ptr_null(image.content);
    assert_error(nvrtc_compile(ARITHMETIC, ANCIENT_GPU, &image), PCELL_ERROR_DEVICE,
                 "compute capability 1.1");
}
END_TEST

START_TEST(a_missing_nvrtc_is_explained)
{
    const char *impostors[] = {scratch_path("libnvrtc.so"), "libm.so.6"};
    setenv("POINTCELL_NVRTC", impostors[_i], 1);
    struct cuda_image image;
    assert_error(nvrtc_compile(ARITHMETIC, HOPPER, &image), PCELL_ERROR_DEVICE, "needs NVRTC");
    ck_assert_ptr_nonnull(strstr(pcell_last_error(), impostors[_i]));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("nvrtc");
    TCase *tests = add_case(suite, "nvrtc");
    tcase_add_test(tests, every_built_in_text_compiles);
    tcase_add_test(tests, compound_literals_compile_and_their_look_alikes_are_left_alone);
    tcase_add_test(tests, a_newer_gpu_gets_ptx_that_rounds_as_the_cpu_does);
    tcase_add_test(tests, images_are_cached_by_content_and_made_again_if_damaged);
    tcase_add_test(tests, a_mistake_is_reported_with_its_line);
    tcase_add_loop_test(tests, a_missing_nvrtc_is_explained, 0, 2);
    return suite;
}
