/* Statuses, data types and tensors. */
#include "tests/compat/cvcuda/calls.h"

#include <pointcell/memory.h>

static NVCVTensorData two_by_three(void)
{
    static NVCVByte bytes[2 * 3];
    return (NVCVTensorData){
        .dtype = NVCV_DATA_TYPE_U8,
        .rank = 2,
        .shape = {2, 3},
        .bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA,
        .buffer.strided = {{3, 1}, bytes},
    };
}

static void count_cleanup(void *cleanups, const NVCVTensorData *data)
{
    ck_assert_int_eq(data->rank, 2);
    ++*(int *)cleanups;
}

static NVCVStatus require_bytes(int64_t rows, int64_t columns, int32_t alignment,
                                NVCVTensorRequirements *needs)
{
    return nvcvTensorCalcRequirements(2, (int64_t[]){rows, columns}, NVCV_DATA_TYPE_U8,
                                      NVCV_TENSOR_NONE, alignment, 0, needs);
}

START_TEST(types_have_the_originals_values_sizes_and_names)
{
    const struct {
        NVCVDataType type;
        uint64_t value;
        int32_t bytes;
        const char *name;
    } types[] = {
        {NVCV_DATA_TYPE_U8, 0x00000027ffff0081, 1, "NVCV_DATA_TYPE_U8"},
        {NVCV_DATA_TYPE_U32, 0x00000307ffff0081, 4, "NVCV_DATA_TYPE_U32"},
        {NVCV_DATA_TYPE_S32, 0x20000307ffff0081, 4, "NVCV_DATA_TYPE_S32"},
        {NVCV_DATA_TYPE_F32, 0x40000307ffff0081, 4, "NVCV_DATA_TYPE_F32"},
        {NVCV_DATA_TYPE_3F32, 0x40000687ffff0083, 12, "NVCV_DATA_TYPE_3F32"},
    };
    int32_t bytes = 0;
    for (int i = 0; i < COUNT_OF(types); i++) {
        ck_assert_uint_eq(types[i].type, types[i].value);
        assert_success(nvcvDataTypeGetStrideBytes(types[i].type, &bytes));
        ck_assert_int_eq(bytes, types[i].bytes);
        ck_assert_str_eq(nvcvDataTypeGetName(types[i].type), types[i].name);
    }
    assert_refused(nvcvDataTypeGetStrideBytes(NVCV_DATA_TYPE_NONE, &bytes), "NVCV_DATA_TYPE_NONE");
    assert_refused(nvcvDataTypeGetStrideBytes(5, &bytes), "0x5");
}
END_TEST

START_TEST(structs_have_the_originals_layout)
{
    ck_assert_uint_eq(offsetof(NVCVTensorData, rank), 28);
    ck_assert_uint_eq(offsetof(NVCVTensorData, bufferType), 152);
    if (sizeof(void *) == 8) {
        ck_assert_uint_eq(offsetof(NVCVTensorData, buffer.strided.basePtr), 280);
        ck_assert_uint_eq(sizeof(NVCVTensorRequirements), 1048);
    }
}
END_TEST

START_TEST(a_failure_stays_until_it_is_taken)
{
    char message[8];
    nvcvSetThreadStatus(NVCV_ERROR_OVERFLOW, "%d is too many", 100);
    assert_success(nvcvTensorDecRef(NULL, NULL));
    ck_assert_int_eq(nvcvPeekAtLastErrorMessage(message, sizeof message), NVCV_ERROR_OVERFLOW);
    ck_assert_str_eq(message, "100 is ");
    ck_assert_str_eq(nvcvStatusGetName(nvcvGetLastError()), "NVCV_ERROR_OVERFLOW");
    ck_assert_int_eq(nvcvPeekAtLastError(), NVCV_SUCCESS);
}
END_TEST

START_TEST(the_last_reference_cleans_up)
{
    const NVCVTensorData data = two_by_three();
    NVCVTensorHandle tensor = NULL;
    int cleanups = 0;
    int references = 0;
    assert_success(nvcvTensorWrapDataConstruct(&data, count_cleanup, &cleanups, &tensor));
    assert_success(nvcvTensorIncRef(tensor, &references));
    ck_assert_int_eq(references, 2);
    assert_success(nvcvTensorDecRef(tensor, NULL));
    assert_success(nvcvTensorRefCount(tensor, &references));
    ck_assert_int_eq(references, 1);
    ck_assert_int_eq(cleanups, 0);
    assert_success(nvcvTensorDecRef(tensor, &references));
    ck_assert_int_eq(references, 0);
    ck_assert_int_eq(cleanups, 1);
}
END_TEST

START_TEST(a_tensor_tells_its_properties)
{
    NVCVTensorData data = two_by_three();
    NVCVTensorHandle tensor = NULL;
    assert_success(nvcvTensorLayoutMake("NM", &data.layout));
    assert_success(nvcvTensorWrapDataConstruct(&data, NULL, NULL, &tensor));

    NVCVTensorData told = {.rank = 3};
    void *pointer = NULL;
    assert_success(nvcvTensorGetShape(tensor, &told.rank, told.shape));
    assert_success(nvcvTensorGetDataType(tensor, &told.dtype));
    assert_success(nvcvTensorGetLayout(tensor, &told.layout));
    assert_success(nvcvTensorSetUserPointer(tensor, &data));
    assert_success(nvcvTensorGetUserPointer(tensor, &pointer));
    ck_assert(told.rank == 2 && told.shape[0] == 2 && told.shape[1] == 3 && told.shape[2] == 1);
    ck_assert_uint_eq(told.dtype, NVCV_DATA_TYPE_U8);
    ck_assert_str_eq(nvcvTensorLayoutGetName(&told.layout), "NM");
    ck_assert_ptr_eq(pointer, &data);

    assert_refused(nvcvTensorGetShape(tensor, &told.rank, NULL), "room");
    assert_refused(nvcvTensorExportData(tensor, NULL), "NULL");
    assert_refused(nvcvTensorExportData(NULL, &told), "NULL");
    assert_success(nvcvTensorDecRef(tensor, NULL));
}
END_TEST

START_TEST(bad_data_is_not_wrapped)
{
    const char *const causes[] = {"bufferType", "basePtr",   "rank must",         "labels",
                                  "shape[1]",   "data type", "beyond any address"};
    NVCVTensorData data[COUNT_OF(causes)];
    for (int i = 0; i < COUNT_OF(causes); i++)
        data[i] = two_by_three();
    data[0].bufferType = NVCV_TENSOR_BUFFER_NONE;
    data[1].buffer.strided.basePtr = NULL;
    data[2].rank = NVCV_TENSOR_MAX_RANK + 1;
    data[3].layout = NVCV_TENSOR_NWC;
    data[4].shape[1] = 0;
    data[5].dtype = NVCV_DATA_TYPE_NONE;
    data[6].buffer.strided.strides[0] = INT64_MIN;

    NVCVTensorHandle tensor = NULL;
    for (int i = 0; i < COUNT_OF(causes); i++)
        assert_refused(nvcvTensorWrapDataConstruct(&data[i], NULL, NULL, &tensor), causes[i]);
    assert_refused(nvcvTensorWrapDataConstruct(NULL, NULL, NULL, &tensor), "NULL");
    assert_refused(nvcvTensorLayoutMake("ABCDEFGHIJKLMNOP", &data[0].layout), "at most 15");
}
END_TEST

START_TEST(rows_are_aligned_as_in_the_original)
{
    const struct {
        NVCVTensorLayout layout;
        int32_t row_alignment;
        int64_t strides[3];
    } cases[] = {
        {NVCV_TENSOR_NONE, 0, {160, 32, 4}},
        {NVCV_TENSOR_NONE, 1, {60, 12, 4}},
        {NVCV_TENSOR_NWC, 0, {64, 12, 4}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        NVCVTensorRequirements needs;
        assert_success(nvcvTensorCalcRequirements(3, (int64_t[]){2, 5, 3}, NVCV_DATA_TYPE_F32,
                                                  cases[i].layout, 0, cases[i].row_alignment,
                                                  &needs));
        ck_assert_mem_eq(needs.strides, cases[i].strides, sizeof cases[i].strides);
        ck_assert_int_eq(needs.alignBytes, 512);
        ck_assert_int_eq(needs.mem.cudaMem.numBlocks[9], 1);
    }
}
END_TEST

START_TEST(a_constructed_tensor_has_aligned_memory_that_the_host_can_fill)
{
    NVCVTensorRequirements needs;
    NVCVTensorHandle tensor = NULL;
    NVCVTensorData data;
    assert_success(require_bytes(100, 7, 4096, &needs));
    assert_success(nvcvTensorConstruct(&needs, NULL, &tensor));
    assert_success(nvcvTensorExportData(tensor, &data));
    ck_assert_uint_eq((uintptr_t)data.buffer.strided.basePtr % 4096, 0);
    memset(data.buffer.strided.basePtr, 0,
           (size_t)(data.shape[0] * data.buffer.strided.strides[0]));
    assert_success(nvcvTensorDecRef(tensor, NULL));
}
END_TEST

START_TEST(bad_requirements_are_refused)
{
    NVCVTensorRequirements needs;
    NVCVTensorHandle tensor = NULL;
    assert_refused(require_bytes(2, 2, 48, &needs), "power of two");
    assert_refused(require_bytes(INT64_MAX, 2, 0, &needs), "larger than any memory");
    assert_success(require_bytes(2, 2, 0, &needs));
    assert_failure(nvcvTensorConstruct(&needs, (NVCVAllocatorHandle)&needs, &tensor),
                   NVCV_ERROR_NOT_IMPLEMENTED, "allocator");
    needs.strides[0] = -32;
    assert_refused(nvcvTensorConstruct(&needs, NULL, &tensor), "strides[0]");
}
END_TEST

START_TEST(bad_copies_are_refused)
{
    char rows[2][4] = {{0}};
    assert_error(pcell_memory_copy(rows[0], 4, NULL, 4, 4, 1, NULL), PCELL_ERROR_ARGUMENT,
                 "from NULL");
    assert_error(pcell_memory_copy(rows[0], 1, rows[1], 2, 2, 2, NULL), PCELL_ERROR_ARGUMENT,
                 "strides");
    assert_error(pcell_memory_allocate(1, NULL), PCELL_ERROR_ARGUMENT, "NULL");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cvcuda tensors");
    TCase *tests = add_case(suite, "tensors");
    tcase_add_test(tests, types_have_the_originals_values_sizes_and_names);
    tcase_add_test(tests, structs_have_the_originals_layout);
    tcase_add_test(tests, a_failure_stays_until_it_is_taken);
    tcase_add_test(tests, the_last_reference_cleans_up);
    tcase_add_test(tests, a_tensor_tells_its_properties);
    tcase_add_test(tests, bad_data_is_not_wrapped);
    tcase_add_test(tests, rows_are_aligned_as_in_the_original);
    tcase_add_test(tests, a_constructed_tensor_has_aligned_memory_that_the_host_can_fill);
    tcase_add_test(tests, bad_requirements_are_refused);
    tcase_add_test(tests, bad_copies_are_refused);
    return suite;
}
