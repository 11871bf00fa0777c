#ifndef COMPAT_CVCUDA_DATA_TYPE_H
#define COMPAT_CVCUDA_DATA_TYPE_H

#include <nvcv/DataType.h>

#include <stddef.h>

/* The size of an element, or 0 if the value is not a type of whole bytes. */
size_t data_type_bytes(NVCVDataType type);

NVCVStatus data_type_check(NVCVDataType type);

#endif
