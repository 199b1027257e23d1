#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include <unpoint_cuda/short_floats.h>

__UNPOINT_SHORT_TYPES(__half, __half2, HalfFormat)
__UNPOINT_SHORT_FUNCTIONS(__half, __half2, half)
typedef __half half;
typedef __half2 half2;

#endif
