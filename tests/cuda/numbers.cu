// Rounding modes against the host's own, and the functions that CUDA adds.
#include "check.h"

#include <cfenv>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <curand_kernel.h>

constexpr int count = 256, columns = 6;

#define IN_MODE(mode, out)                                                                                             \
  (out)[0] = __fadd_##mode(a, b), (out)[1] = __fmul_##mode(a, b), (out)[2] = __fdiv_##mode(a, b),                      \
  (out)[3] = __fsqrt_##mode(fabsf(a)), (out)[4] = __int2float_##mode(__float_as_int(a)),                               \
  (out)[5] = __double2float_##mode((double)a * b)

__global__ void inModes(float (*out)[4][columns], const float2 *in) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const float a = in[id].x, b = in[id].y;
  IN_MODE(rn, out[id][0]), IN_MODE(rz, out[id][1]), IN_MODE(ru, out[id][2]), IN_MODE(rd, out[id][3]);
}

static void checkModes() {
  std::vector<float2> in = {{3e38f, 3e38f}, {-3e38f, 2}, {1, -1}, {5, 0}, {1.1e-36f, 3}, {1.1e-18f, 1.1e-18f}};
  while (in.size() < count) in.push_back({ldexpf(drand48() - 0.5, rand() % 30), ldexpf(drand48() - 0.5, rand() % 30)});
  const Array<float> out(count * 4 * columns);
  inModes<<<count / 64, 64>>>((float (*)[4][columns])out.data, Array(in));
  const std::vector<float> results = out.read();
  const float *next = results.data();
  for (const float2 pair : in) {
    for (const int mode : {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
      fesetround(mode);
      const volatile float a = pair.x, b = pair.y;
      const volatile int bits = __builtin_bit_cast(int, pair.x);
      const volatile double wide = (double)a * b;
      const volatile float wanted[columns] = {a + b, a * b, a / b, sqrtf(fabsf(a)), (float)bits, (float)wide};
      fesetround(FE_TONEAREST);
      for (const float value : wanted) CHECK(__builtin_bit_cast(int, value) == __builtin_bit_cast(int, *next++));
    }
  }
}

__global__ void evaluate(float *real, unsigned *whole, float x, float subnormal) {
  real[0] = erff(erfinvf(x)), real[1] = normcdff(normcdfinvf(x / 1000)) * 1000, real[2] = cospif(x + 100.0f);
  real[3] = __hfma(half(x), 3, 0.1f), real[4] = __float2bfloat16(1 + x / 64) * __nv_bfloat16(2);
  const cuComplex quotient = cuCdivf(make_cuComplex(x * 4e30f, 4e30f), cuConjf(make_cuComplex(1e30f, 2e30f)));
  real[5] = cuCrealf(quotient), real[6] = cuCabsf(cuCmulf(quotient, quotient));
  real[7] = __expf(-x / 0), real[8] = __logf(x - 0.75f), real[9] = __fdividef(__expf(x), 2);
  real[10] = __hfma(__nv_bfloat16(0x1p64f), __nv_bfloat16(0x1p64f), __nv_bfloat16(-0x1p127f));
  real[11] = __powf(subnormal, 2);
  whole[0] = __float2uint_rn(-x) + __float2int_rd(-x), whole[1] = __float2int_rz(x * 1e30f);
  whole[2] = __byte_perm(0x33221100, 0x77665544, 0x0745), whole[3] = __vaddus4(0xf0010280, 0x20010280);
  whole[4] = __dp4a(0x01ff0203, 0x02020202, 1), whole[5] = __funnelshift_l(0x80000000, 1, 33);
  curandStatePhilox4_32_10_t state;
  curand_init(0, 0, 0, &state);
  whole[6] = curand(&state);
}

int main() {
  checkModes();
  const Array<float> reals(12);
  const Array<unsigned> wholes(7);
  evaluate<<<1, 1>>>(reals, wholes, 0.75f, 1e-40f);
  const std::vector<float> real = reals.read();
  CHECK(fabs(real[0] - 0.75) < 1e-6 && fabs(real[1] - 0.75) < 1e-5 && fabs(real[2] + sqrt(0.5)) < 1e-6);
  CHECK(real[3] == 2.349609375f && real[4] == 2.03125f && fabs(real[5] + 1) < 1e-6 && fabs(real[6] - 5) < 1e-5);
  CHECK(real[7] == 0 && real[8] == -INFINITY && fabs(real[9] - exp(0.75) / 2) < 1e-6 && real[10] == 0x1p127f);
  CHECK(real[11] == 0);
  // The last is Philox's published answer for a key and a counter of zeros.
  CHECK(wholes.read() == std::vector<unsigned>{~0U, INT_MAX, 0x00774455, 0xff0204ff, 11, 3, 0x6627e8d5});
  return passed();
}
