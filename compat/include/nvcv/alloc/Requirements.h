/* How much memory an object needs, laid out as in CV-CUDA. */
#ifndef NVCV_REQUIREMENTS_H
#define NVCV_REQUIREMENTS_H

#include <stdint.h>

#define NVCV_MAX_MEM_REQUIREMENTS_LOG2_BLOCK_SIZE 32

/* Entry i counts blocks whose size and alignment are 2^i bytes. */
typedef struct NVCVMemRequirementsRec {
    int64_t numBlocks[NVCV_MAX_MEM_REQUIREMENTS_LOG2_BLOCK_SIZE];
} NVCVMemRequirements;

typedef struct NVCVRequirementsRec {
    NVCVMemRequirements cudaMem;
    NVCVMemRequirements hostMem;
    NVCVMemRequirements hostPinnedMem;
} NVCVRequirements;

#endif
