// Complex numbers as pairs, in C and C++, on the host and in kernels.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// clang-format off
// `f` ends the names of the functions, as in <math.h>. A quotient is scaled first, so that no square overflows.
#define __UNPOINT_COMPLEX(C, T, f) \
  __UNPOINT_BOTH C make_##C(T real, T imaginary) { C z = {real, imaginary}; return z; } \
  __UNPOINT_BOTH T cuCreal##f(C z) { return z.x; } \
  __UNPOINT_BOTH T cuCimag##f(C z) { return z.y; } \
  __UNPOINT_BOTH T cuCabs##f(C z) { return hypot##f(z.x, z.y); } \
  __UNPOINT_BOTH C cuConj##f(C z) { return make_##C(z.x, -z.y); } \
  __UNPOINT_BOTH C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
  __UNPOINT_BOTH C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
  __UNPOINT_BOTH C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
  __UNPOINT_BOTH C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); } \
  __UNPOINT_BOTH C cuCdiv##f(C a, C b) { \
    const T scale = fmax##f(fabs##f(b.x), fabs##f(b.y)); \
    const C unit = make_##C(b.x / scale, -b.y / scale), product = cuCmul##f(make_##C(a.x / scale, a.y / scale), unit); \
    const T norm = unit.x * unit.x + unit.y * unit.y; \
    return make_##C(product.x / norm, product.y / norm); \
  }
__UNPOINT_COMPLEX(cuFloatComplex, float, f)
__UNPOINT_COMPLEX(cuDoubleComplex, double, )

__UNPOINT_BOTH cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
__UNPOINT_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
__UNPOINT_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_cuFloatComplex(z.x, z.y); }
// clang-format on
