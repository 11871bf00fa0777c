/* Reads what PCELL_NVCV_TYPE() encodes. */
#include "compat/cvcuda/data_type.h"

#include "compat/cvcuda/status.h"

#include <inttypes.h>
#include <stdio.h>

static unsigned kind_of(NVCVDataType type)
{
    return (unsigned)(type >> 61);
}

static unsigned channels_of(NVCVDataType type)
{
    return (unsigned)(type >> 38 & 3) + 1;
}

size_t data_type_bytes(NVCVDataType type)
{
    static const unsigned char sizes[] = {1, 2, 3, 4, 6, 8, 12, 16};
    const unsigned bytes = sizes[type >> 40 & 7];
    const unsigned channels = channels_of(type);
    if (kind_of(type) > NVCV_DATA_KIND_COMPLEX || bytes % channels != 0)
        return 0;
    return type == PCELL_NVCV_TYPE(kind_of(type), bytes / channels, channels) ? bytes : 0;
}

NVCVStatus data_type_check(NVCVDataType type)
{
    if (data_type_bytes(type) == 0)
        return REFUSE("%s is not a supported data type", nvcvDataTypeGetName(type));
    return NVCV_SUCCESS;
}

NVCVStatus nvcvDataTypeGetStrideBytes(NVCVDataType type, int32_t *bytes)
{
    NVCV_TRY(check_given(bytes, "the place for the size"));
    NVCV_TRY(data_type_check(type));
    *bytes = (int32_t)data_type_bytes(type);
    return NVCV_SUCCESS;
}

const char *nvcvDataTypeGetName(NVCVDataType type)
{
    static const char *const channel_prefixes[] = {"", "2", "3", "4"};
    static const char kind_letters[] = "USFC";
    static _Thread_local char name[48];

    if (type == NVCV_DATA_TYPE_NONE)
        return "NVCV_DATA_TYPE_NONE";
    const unsigned channels = channels_of(type);
    const size_t channel_bits = 8 * data_type_bytes(type) / channels;
    if (channel_bits == 0)
        snprintf(name, sizeof name, "NVCVDataType(%#" PRIx64 ")", type);
    else
        snprintf(name, sizeof name, "NVCV_DATA_TYPE_%s%c%zu", channel_prefixes[channels - 1],
                 kind_letters[kind_of(type)], channel_bits);
    return name;
}
