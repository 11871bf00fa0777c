/* The checker is given a codelet that adds to numbers, with one planted mistake at a time. */
#include "tests/common/faults.h"
#include "tests/runtime/blend.h"
#include "tests/runtime/process.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100, SEGMENT_LENGTH = 16, SPARE = 4, BAD_ITEM = 37, BAD_SEGMENT = 2 };
enum { INPUT, OUTPUT, TALLIES, BUFFERS };

enum mistake { NONE, WRONG_ITEM, SKIPPED_ITEM, STRAY_WRITE, WRONG_ANSWER, FAILURE, UNSTEADY };

/* The mistake is made only by the instruction set or the kernel that `culprit` names. */
enum { THE_KERNEL = 100 };
struct params {
    uint32_t mistake;
    uint32_t culprit;
};

static const char KERNEL[] =
    "struct params { uint32_t mistake, culprit; };\n"
    "PCELL_KERNEL void add(pcell_share share, struct params params, PCELL_GLOBAL uint32_t *in,\n"
    "                      PCELL_GLOBAL uint32_t *out, PCELL_GLOBAL uint32_t *tallies)\n"
    "{\n"
    "    for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads()) {\n"
    "        const bool errs = params.culprit == 100 && pcell_first(share) + i == 37;\n"
    "        const uint32_t value = PCELL_PART(uint32_t, share, 0, in)[i];\n"
    "        PCELL_PART(uint32_t, share, 1, out)[i] = value + 1 + (errs ? 256 : 0);\n"
    "        PCELL_PART(uint32_t, share, 2, tallies)[i] += 1;\n"
    "    }\n"
    "}\n";

static int add_on_cpu(pcell_segment *segment)
{
    static _Atomic uint64_t visits;
    const struct params *params = segment->params;
    const enum mistake mistake = params->culprit == segment->isa ? params->mistake : NONE;
    const uint32_t *input = segment->buffers[INPUT];
    uint32_t *output = segment->buffers[OUTPUT];
    uint32_t *tallies = segment->buffers[TALLIES];

    for (size_t i = 0; i < segment->count; i++) {
        const bool is_bad = segment->first + i == BAD_ITEM;
        if (!is_bad || mistake != SKIPPED_ITEM)
            output[i] = input[i] + 1 + (is_bad && mistake == WRONG_ITEM ? 256 : 0);
        tallies[i]++;
    }
    if (mistake == STRAY_WRITE && segment->first + segment->count == COUNT)
        output[segment->count] = 1;
    if (segment->index != BAD_SEGMENT)
        return 0;
    segment->answer = mistake == UNSTEADY ? visits++ : mistake == WRONG_ANSWER;
    return mistake == FAILURE ? 7 : 0;
}

static const pcell_codelet ADD = {
    .name = "add",
    .param_bytes = sizeof(struct params),
    .roles = {PCELL_SPLIT_INPUT, PCELL_SPLIT_OUTPUT, PCELL_SPLIT_UPDATE},
    .cpu = add_on_cpu,
    .gpu = KERNEL,
    .group_size = 8,
};

static const pcell_range RANGE = {.count = COUNT, .segment_length = SEGMENT_LENGTH};

static uint32_t numbers[BUFFERS][COUNT + SPARE];
static pcell_binding bindings[BUFFERS];

static struct seen {
    pcell_variant_report report;
    char name[200];
    char error[1024];
} seen[32];
static size_t seen_count;

/* The output starts with the right values, as it would after an earlier call. */
static void bind_numbers(void)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        numbers[INPUT][i] = i;
        numbers[OUTPUT][i] = i + 1;
        numbers[TALLIES][i] = 3 * i;
    }
    for (size_t i = 0; i < BUFFERS; i++) {
        assert_ok(pcell_buffer_wrap(numbers[i], sizeof numbers[i], &bindings[i].buffer));
        bindings[i].bytes = sizeof(uint32_t);
    }
}

static void remember(void *context, const pcell_variant_report *report)
{
    ck_assert_ptr_eq(context, seen);
    struct seen *entry = &seen[seen_count++];
    entry->report = *report;
    snprintf(entry->name, sizeof entry->name, "%s", report->name);
    snprintf(entry->error, sizeof entry->error, "%s", report->error);

    /* A callback's own failure must not replace the check's message. */
    ck_assert_int_ne(pcell_device_count(NULL), PCELL_OK);
}

/* Also asserts that the buffers end as they began. */
static pcell_status check(pcell_lease *lease, pcell_codelet codelet, struct params params)
{
    uint32_t before[BUFFERS][COUNT + SPARE];
    memcpy(before, numbers, sizeof before);
    pcell_check_options options;
    pcell_check_options_init(&options);
    options.report = remember;
    options.context = seen;
    seen_count = 0;

    const pcell_status status =
        pcell_codelet_check(lease, code_of(codelet), RANGE, &params, bindings, &options);
    ck_assert_mem_eq(numbers, before, sizeof before);
    return status;
}

static pcell_lease *cpu_lease(void)
{
    return capped_lease(PCELL_DEVICE_CPU, 0);
}

static size_t isa_count(void)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    assert_ok(pcell_lease_describe(NULL, &options));
    return (size_t)options.isa + 1;
}

static bool have_avx2(void)
{
    if (isa_count() == 1)
        printf("skipped: %s, since it needs two instruction sets\n", tcase_name());
    return isa_count() > 1;
}

static void assert_agreed(const struct seen *entry)
{
    ck_assert_int_eq(entry->report.status, PCELL_OK);
    ck_assert_str_eq(entry->error, "");
    ck_assert(!entry->report.differs);
    ck_assert_double_gt(entry->report.seconds, 0);
}

static void assert_differed(const struct seen *entry, int binding, size_t offset)
{
    ck_assert_int_eq(entry->report.status, PCELL_ERROR_CODELET);
    ck_assert(entry->report.differs);
    ck_assert_int_eq(entry->report.binding, binding);
    ck_assert_uint_eq(entry->report.offset, offset);
    ck_assert_double_eq(entry->report.seconds, 0);
}

START_TEST(each_instruction_set_runs_once_and_then_the_timed_rounds)
{
    pcell_lease *lease = cpu_lease();
    assert_ok(check(lease, ADD, (struct params){0}));
    ck_assert_uint_eq(seen_count, isa_count());
    for (size_t i = 0; i < seen_count; i++) {
        assert_agreed(&seen[i]);
        ck_assert_str_eq(seen[i].name, pcell_isa_name((pcell_isa)i));
        ck_assert_uint_eq(seen[i].report.isa, i);
        ck_assert_uint_eq(seen[i].report.device, 0);
    }
    ck_assert_uint_eq(usage_of(lease).cpu_segments, seen_count * 6 * pcell_segment_count(RANGE));
}
END_TEST

static const struct {
    enum mistake mistake;
    int binding;
    size_t offset;
    const char *words;
} DIFFERENCES[] = {
    {WRONG_ITEM, OUTPUT, 4 * BAD_ITEM + 1,
     "avx2: codelet add differs from generic in buffer 1, byte 1 of item 37: "
     "the word is 0x00000126, not 0x00000026"},
    {SKIPPED_ITEM, OUTPUT, 4 * BAD_ITEM, "byte 0 of item 37: the word is 0xa5a5a5a5"},
    {STRAY_WRITE, OUTPUT, 4 * COUNT, "buffer 1, byte 400:"},
    {WRONG_ANSWER, PCELL_ANSWERS, 8 * BAD_SEGMENT, "in segment 2: the answer is 1, not 0"},
};

START_TEST(the_first_difference_is_named_and_later_variants_still_run)
{
    if (!have_avx2())
        return;
    const struct params params = {DIFFERENCES[_i].mistake, PCELL_ISA_AVX2};
    assert_error(check(cpu_lease(), ADD, params), PCELL_ERROR_CODELET, DIFFERENCES[_i].words);
    ck_assert_uint_eq(seen_count, isa_count());
    assert_differed(&seen[PCELL_ISA_AVX2], DIFFERENCES[_i].binding, DIFFERENCES[_i].offset);
    if (seen_count > PCELL_ISA_AVX512)
        assert_agreed(&seen[PCELL_ISA_AVX512]);
}
END_TEST

START_TEST(the_lease_caps_the_instruction_sets)
{
    setenv("POINTCELL_ISA", "generic", 1);
    assert_ok(check(cpu_lease(), ADD, (struct params){WRONG_ITEM, PCELL_ISA_AVX2}));
    ck_assert_uint_eq(seen_count, 1);
}
END_TEST

START_TEST(a_reference_that_fails_or_wavers_ends_the_check)
{
    assert_error(check(cpu_lease(), ADD, (struct params){FAILURE, PCELL_ISA_GENERIC}),
                 PCELL_ERROR_CODELET, "generic: codelet add failed with status 7 in segment 2");
    ck_assert_uint_eq(seen_count, 1);
    ck_assert(!seen[0].report.differs);

    assert_error(check(cpu_lease(), ADD, (struct params){UNSTEADY, PCELL_ISA_GENERIC}),
                 PCELL_ERROR_CODELET, "differs from its own first round in segment 2");
    ck_assert_uint_eq(seen_count, 1);
}
END_TEST

START_TEST(work_in_place_keeps_its_input)
{
    if (!have_avx2())
        return;
    pcell_buffer *output = bindings[OUTPUT].buffer;
    bindings[OUTPUT].buffer = bindings[INPUT].buffer;
    assert_ok(check(cpu_lease(), ADD, (struct params){0}));
    assert_error(check(cpu_lease(), ADD, (struct params){WRONG_ITEM, PCELL_ISA_AVX2}),
                 PCELL_ERROR_CODELET, "the word is 0x00000126, not 0x00000026");
    bindings[OUTPUT].buffer = output;
}
END_TEST

START_TEST(an_empty_range_agrees)
{
    const pcell_range empty = {.segment_length = 1};
    const struct params params = {0};
    assert_ok(pcell_codelet_check(cpu_lease(), code_of(ADD), empty, &params, bindings, NULL));
}
END_TEST

START_TEST(a_bad_call_is_refused_before_anything_runs)
{
    const struct params params = {0};
    const pcell_code code = code_of(ADD);
    const pcell_check_options unfilled = {0};
    assert_error(pcell_codelet_check(NULL, 0, RANGE, &params, bindings, NULL), PCELL_ERROR_ARGUMENT,
                 "not a function code");
    assert_error(pcell_codelet_check(NULL, code, RANGE, &params, NULL, NULL), PCELL_ERROR_ARGUMENT,
                 "NULL");
    assert_error(pcell_codelet_check(NULL, code, RANGE, &params, bindings, &unfilled),
                 PCELL_ERROR_ARGUMENT, "pcell_check_options_init");

    bindings[OUTPUT].bytes = 8;
    assert_error(check(NULL, ADD, params), PCELL_ERROR_ARGUMENT, "too few");
    ck_assert_uint_eq(seen_count, 0);
}
END_TEST

static int check_from_inside(pcell_segment *segment)
{
    segment->answer = pcell_codelet_check(NULL, squares_code(), RANGE, NULL, NULL, NULL);
    return 0;
}

START_TEST(a_codelet_cannot_check_another)
{
    uint64_t answer = 0;
    const pcell_code code = code_of((pcell_codelet){.name = "inside", .cpu = check_from_inside});
    assert_ok(pcell_run(NULL, code, single_items(1), NULL, NULL, &answer));
    ck_assert_uint_eq(answer, PCELL_ERROR_ARGUMENT);
}
END_TEST

START_TEST(each_accelerator_runs_the_whole_range_alone)
{
    if (!watch_devices(2))
        return;
    pcell_lease *lease = capped_lease(0, 0);
    assert_ok(check(lease, ADD, (struct params){0}));
    ck_assert_uint_eq(seen_count, isa_count() + 2);
    for (size_t device = 1; device <= 2; device++) {
        const struct seen *entry = &seen[isa_count() + device - 1];
        assert_agreed(entry);
        ck_assert_uint_eq(entry->report.device, device);
        ck_assert_ptr_eq(strstr(entry->name, "OpenCL on "), entry->name);
        ck_assert_uint_eq(device_usage_of(lease, device).segments, 6 * pcell_segment_count(RANGE));
    }
}
END_TEST

START_TEST(a_kernel_that_differs_is_caught)
{
    if (!have_opencl())
        return;
    const struct params params = {WRONG_ITEM, THE_KERNEL};
    assert_error(check(NULL, ADD, params), PCELL_ERROR_CODELET, "byte 1 of item 37");
    assert_differed(&seen[isa_count()], OUTPUT, 4 * BAD_ITEM + 1);
}
END_TEST

START_TEST(the_cpu_does_not_stand_in_for_a_kernel_that_fails)
{
    if (!watch_devices(1))
        return;
    pcell_lease *lease = capped_lease(PCELL_DEVICE_CPU | PCELL_DEVICE_OPENCL, 0);
    assert_ok(check(lease, ADD, (struct params){0}));
    fail_after(LAUNCH, 3);
    assert_error(check(lease, ADD, (struct params){0}), PCELL_ERROR_DEVICE, "OpenCL on ");
    ck_assert(!seen[seen_count - 1].report.differs);
}
END_TEST

START_TEST(without_a_cpu_function_the_first_device_is_the_reference)
{
    if (!watch_devices(2))
        return;
    pcell_codelet kernel_only = ADD;
    kernel_only.cpu = NULL;
    assert_ok(check(NULL, kernel_only, (struct params){0}));
    ck_assert_uint_eq(seen_count, 2);
    assert_error(check(cpu_lease(), kernel_only, (struct params){0}), PCELL_ERROR_DEVICE,
                 "no device for its kernel");
}
END_TEST

START_TEST(an_exclusive_lease_checks_on_its_own_devices)
{
    if (!have_opencl())
        return;
    pcell_lease *lease = NULL;
    struct blend blend = blend_create(1000, 64);
    assert_ok(try_exclusive_lease(PCELL_DEVICE_OPENCL, 0, 0, &lease));
    assert_ok(
        pcell_codelet_check(lease, blend.code, blend.range, &blend.gain, blend.bindings, NULL));
    ck_assert_uint_gt(usage_of(lease).cpu_segments, 0);
    ck_assert_uint_gt(usage_of(lease).opencl_segments, 0);
    pcell_lease_free(lease);
    blend_free(&blend);
}
END_TEST

static void unbind_numbers(void)
{
    for (size_t i = 0; i < BUFFERS; i++)
        pcell_buffer_free(bindings[i].buffer);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("checker");
    TCase *tests = add_case(suite, "checker");
    tcase_add_checked_fixture(tests, bind_numbers, unbind_numbers);
    tcase_add_test(tests, each_instruction_set_runs_once_and_then_the_timed_rounds);
    tcase_add_loop_test(tests, the_first_difference_is_named_and_later_variants_still_run, 0,
                        COUNT_OF(DIFFERENCES));
    tcase_add_test(tests, the_lease_caps_the_instruction_sets);
    tcase_add_test(tests, a_reference_that_fails_or_wavers_ends_the_check);
    tcase_add_test(tests, work_in_place_keeps_its_input);
    tcase_add_test(tests, an_empty_range_agrees);
    tcase_add_test(tests, a_bad_call_is_refused_before_anything_runs);
    tcase_add_test(tests, a_codelet_cannot_check_another);

    tests = add_tagged_case(suite, "with OpenCL", "opencl");
    tcase_add_checked_fixture(tests, bind_numbers, unbind_numbers);
    tcase_add_test(tests, each_accelerator_runs_the_whole_range_alone);
    tcase_add_test(tests, a_kernel_that_differs_is_caught);
    tcase_add_test(tests, the_cpu_does_not_stand_in_for_a_kernel_that_fails);
    tcase_add_test(tests, without_a_cpu_function_the_first_device_is_the_reference);
    tcase_add_test(tests, an_exclusive_lease_checks_on_its_own_devices);
    return suite;
}
