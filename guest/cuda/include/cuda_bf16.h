#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include <unpoint_cuda/short_floats.h>

__UNPOINT_SHORT_TYPES(__nv_bfloat16, __nv_bfloat162, BrainFormat)
__UNPOINT_SHORT_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#endif
