// Inline PTX: its operands, scopes and atomics, and libcu++, which is written in it.
#include "check.h"

#include <cuda/atomic>
#include <cuda/std/array>

__global__ void operands(long long *out) {
  asm("add.s64 %0, %1, %2;" : "=l"(out[0]) : "l"(10LL), "n"(-1));
  asm volatile("ld.global.u64 %0, [%1+%2];" : "=l"(out[1]) : "l"(out + 1), "n"(-8) : "memory");
  asm("{ .reg .u64 t; mov.u64 t, 1; { .reg .u64 t; mov.u64 t, 2; } mov.u64 %0, t; }" : "=l"(out[2]));
  double product;
  asm("mul.f64 %0, %1, 0f40000000;" : "=d"(product) : "d"(3.0));
  out[3] = product;
  __shared__ int cell;
  out[4] = __isShared(&cell) + 2 * __isGlobal(out) + 4 * __isShared(out);
  asm volatile("exit;");
  out[0] = 0;
}

__global__ void atomics(int *out) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(out[0]) += cuda::std::array<int, 2>{1, 2}[threadIdx.x % 2];
  int expected = 0;
  if (cuda::atomic_ref<int, cuda::thread_scope_system>(out[1]).compare_exchange_strong(expected, 7))
    asm volatile("red.relaxed.gpu.global.add.s32 [%0], -3;" ::"l"(out + 2) : "memory");
  unsigned old;
  asm volatile("atom.global.inc.u32 %0, [%1], 9;" : "=r"(old) : "l"(out + 3) : "memory");
  asm volatile("red.global.max.u32 [%0], %1;" ::"l"(out + 4), "r"(old) : "memory");
}

int main() {
  const Array<long long> wide(5);
  operands<<<1, 1>>>(wide);
  CHECK(wide.read() == std::vector<long long>{9, 9, 1, 6, 3});
  const Array<int> words(std::vector<int>(5));
  atomics<<<2, 32>>>(words);
  CHECK(words.read() == std::vector<int>{96, 7, -3, 4, 9});
  return passed();
}
