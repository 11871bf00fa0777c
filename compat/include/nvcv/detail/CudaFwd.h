/* CUDA's own definition, which C11 and C++ allow twice, so its headers are optional. */
#ifndef NVCV_CUDA_FWD_H
#define NVCV_CUDA_FWD_H

typedef struct CUstream_st *cudaStream_t;

#endif
