#ifndef CVCUDA_OPERATOR_H
#define CVCUDA_OPERATOR_H

#include <nvcv/Status.h>

typedef struct NVCVOperator *NVCVOperatorHandle;

/* Accepts NULL. */
PCELL_API void nvcvOperatorDestroy(NVCVOperatorHandle handle);

#endif
