/* Labels for a tensor's dimensions, a letter for each. The matcher goes by position instead. */
#ifndef NVCV_TENSORLAYOUT_H
#define NVCV_TENSORLAYOUT_H

#include <nvcv/Status.h>

#define NVCV_TENSOR_MAX_RANK 15

typedef struct NVCVTensorLayoutRec {
    char data[NVCV_TENSOR_MAX_RANK + 1];
    int32_t rank;
} NVCVTensorLayout;

/* From a string literal: an initialiser in C, and a value in C++. */
/* clang-format off */
#ifdef __cplusplus
#define NVCV_TENSOR_LAYOUT_MAKE(labels) NVCVTensorLayout{labels, sizeof(labels) - 1}
#else
#define NVCV_TENSOR_LAYOUT_MAKE(labels) {labels, sizeof(labels) - 1}
#endif
/* clang-format on */

static const NVCVTensorLayout NVCV_TENSOR_NONE = NVCV_TENSOR_LAYOUT_MAKE("");
static const NVCVTensorLayout NVCV_TENSOR_N = NVCV_TENSOR_LAYOUT_MAKE("N");
static const NVCVTensorLayout NVCV_TENSOR_C = NVCV_TENSOR_LAYOUT_MAKE("C");
static const NVCVTensorLayout NVCV_TENSOR_W = NVCV_TENSOR_LAYOUT_MAKE("W");
static const NVCVTensorLayout NVCV_TENSOR_NW = NVCV_TENSOR_LAYOUT_MAKE("NW");
static const NVCVTensorLayout NVCV_TENSOR_WC = NVCV_TENSOR_LAYOUT_MAKE("WC");
static const NVCVTensorLayout NVCV_TENSOR_HW = NVCV_TENSOR_LAYOUT_MAKE("HW");
static const NVCVTensorLayout NVCV_TENSOR_NWC = NVCV_TENSOR_LAYOUT_MAKE("NWC");
static const NVCVTensorLayout NVCV_TENSOR_NCW = NVCV_TENSOR_LAYOUT_MAKE("NCW");
static const NVCVTensorLayout NVCV_TENSOR_NHW = NVCV_TENSOR_LAYOUT_MAKE("NHW");
static const NVCVTensorLayout NVCV_TENSOR_HWC = NVCV_TENSOR_LAYOUT_MAKE("HWC");
static const NVCVTensorLayout NVCV_TENSOR_CHW = NVCV_TENSOR_LAYOUT_MAKE("CHW");
static const NVCVTensorLayout NVCV_TENSOR_NHWC = NVCV_TENSOR_LAYOUT_MAKE("NHWC");
static const NVCVTensorLayout NVCV_TENSOR_NCHW = NVCV_TENSOR_LAYOUT_MAKE("NCHW");

/* NULL gives NVCV_TENSOR_NONE, which suits a tensor of any rank. */
PCELL_API NVCVStatus nvcvTensorLayoutMake(const char *labels, NVCVTensorLayout *layout);

static inline int32_t nvcvTensorLayoutGetNumDim(NVCVTensorLayout layout)
{
    return layout.rank;
}

static inline const char *nvcvTensorLayoutGetName(const NVCVTensorLayout *layout)
{
    return layout ? layout->data : "";
}

#endif
