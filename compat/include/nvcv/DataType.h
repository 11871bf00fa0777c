/* The types of a tensor's elements, with CV-CUDA's values. */
#ifndef NVCV_DATA_TYPE_H
#define NVCV_DATA_TYPE_H

#include <nvcv/Status.h>

typedef struct {
    uint8_t value;
} NVCVByte;

typedef enum {
    NVCV_DATA_KIND_UNSPECIFIED = -1,
    NVCV_DATA_KIND_UNSIGNED = 0,
    NVCV_DATA_KIND_SIGNED = 1,
    NVCV_DATA_KIND_FLOAT = 2,
    NVCV_DATA_KIND_COMPLEX = 3
} NVCVDataKind;

typedef uint64_t NVCVDataType;

/* Sizes of 1, 2, 3, 4, 6, 8, 12 and 16 bytes are numbered from 0. */
#define PCELL_NVCV_SIZE_CODE(bytes)                                                                \
    ((bytes) <= 4 ? (bytes)-1 : (bytes) <= 8 ? (bytes) / 2 + 1 : (bytes) / 4 + 3)

/* Nine bits: the size, the channels, and a mark that sets a whole byte apart from parts of one. */
#define PCELL_NVCV_PACKING(bytes, channels)                                                        \
    (PCELL_NVCV_SIZE_CODE(bytes) * 32U | ((channels)-1) * 8U | ((bytes) == 1 ? 4U : 0U))

/* A type is encoded as an image format. The constant says that it has no colour model. */
#define PCELL_NVCV_TYPE(kind, channel_bytes, channels)                                             \
    ((NVCVDataType)(kind) << 61 |                                                                  \
     (NVCVDataType)PCELL_NVCV_PACKING((channel_bytes) * (channels), channels) << 35 |              \
     UINT64_C(0x7ffff0080) | (channels))

#define NVCV_DATA_TYPE_NONE ((NVCVDataType)0)
#define NVCV_DATA_TYPE_U8 PCELL_NVCV_TYPE(NVCV_DATA_KIND_UNSIGNED, 1, 1)
#define NVCV_DATA_TYPE_S8 PCELL_NVCV_TYPE(NVCV_DATA_KIND_SIGNED, 1, 1)
#define NVCV_DATA_TYPE_U16 PCELL_NVCV_TYPE(NVCV_DATA_KIND_UNSIGNED, 2, 1)
#define NVCV_DATA_TYPE_S16 PCELL_NVCV_TYPE(NVCV_DATA_KIND_SIGNED, 2, 1)
#define NVCV_DATA_TYPE_U32 PCELL_NVCV_TYPE(NVCV_DATA_KIND_UNSIGNED, 4, 1)
#define NVCV_DATA_TYPE_S32 PCELL_NVCV_TYPE(NVCV_DATA_KIND_SIGNED, 4, 1)
#define NVCV_DATA_TYPE_U64 PCELL_NVCV_TYPE(NVCV_DATA_KIND_UNSIGNED, 8, 1)
#define NVCV_DATA_TYPE_S64 PCELL_NVCV_TYPE(NVCV_DATA_KIND_SIGNED, 8, 1)
#define NVCV_DATA_TYPE_F16 PCELL_NVCV_TYPE(NVCV_DATA_KIND_FLOAT, 2, 1)
#define NVCV_DATA_TYPE_F32 PCELL_NVCV_TYPE(NVCV_DATA_KIND_FLOAT, 4, 1)
#define NVCV_DATA_TYPE_F64 PCELL_NVCV_TYPE(NVCV_DATA_KIND_FLOAT, 8, 1)

/* What keypoints come in. The matcher takes none of these. */
#define NVCV_DATA_TYPE_2F32 PCELL_NVCV_TYPE(NVCV_DATA_KIND_FLOAT, 4, 2)
#define NVCV_DATA_TYPE_3F32 PCELL_NVCV_TYPE(NVCV_DATA_KIND_FLOAT, 4, 3)
#define NVCV_DATA_TYPE_4F32 PCELL_NVCV_TYPE(NVCV_DATA_KIND_FLOAT, 4, 4)

/* The size of one element, with all of its channels. */
PCELL_API NVCVStatus nvcvDataTypeGetStrideBytes(NVCVDataType type, int32_t *bytes);

/* The constant's name, such as "NVCV_DATA_TYPE_U8". Valid until the thread asks for another. */
PCELL_API const char *nvcvDataTypeGetName(NVCVDataType type);

#endif
