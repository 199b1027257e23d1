// More shared memory than the device has, alone or with what a warp takes.
#include "check.h"

constexpr int threads = 64, blocks = 6;

template <int words> __global__ void reverse(int *out, int dynamicWords) {
  __shared__ int fixed[words];
  extern __shared__ int dynamic[];
  const int block = blockIdx.y * gridDim.x + blockIdx.x, id = threadIdx.x;
  for (int at = id; at < words; at += threads) fixed[at] = at + block;
  for (int at = id; at < dynamicWords; at += threads) dynamic[at] = 3 * at;
  __syncthreads();
  const int value = fixed[words - 1 - id] + (dynamicWords ? dynamic[dynamicWords - 1 - id] : 0);
  __syncthreads();
  volatile int *cells = fixed;
  cells[id] = value;
  out[block * threads + id] = __shfl_xor_sync(~0U, cells[id ^ 16], 17);
}

template <int words> void checkWith(int dynamicWords) {
  const Array<int> out(blocks * threads);
  reverse<words><<<dim3(3, 2), threads, dynamicWords * sizeof(int)>>>(out, dynamicWords);
  const std::vector<int> results = out.read();
  for (int at = 0; at < blocks * threads; at++) {
    const int back = 1 + (at % threads ^ 1);
    CHECK(results[at] == words - back + at / threads + (dynamicWords ? 3 * (dynamicWords - back) : 0));
  }
}

__global__ void describe(int *out) {
  __shared__ __align__(4096) int cells[10000];
  cells[threadIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x] =
      cells[1] && __isShared(cells) && !__isGlobal(cells) && !__isShared(out) && (size_t)cells % 4096 == 0;
}

int main() {
  const Array<int> isRight(4);
  describe<<<4, 2>>>(isRight);
  CHECK(isRight.read() == std::vector<int>(4, 1));
  checkWith<8192>(0);
  checkWith<100>(12000);
  checkWith<100>(64);
  return passed();
}
