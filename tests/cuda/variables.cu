// Variables of the device keep their values between kernels, and the host can reach them.
#include "check.h"

__device__ int triple(int x) { return 3 * x; }

__device__ int counter = 5, table[4] = {1, 2, 3, 4};
__device__ int *cursor = table + 2;
__device__ int (*operation)(int) = triple;
static __constant__ short weights[3];
__managed__ int total = 100;

template <int step> __global__ void count() {
  static int calls;
  atomicAdd(&counter, step);
  if (threadIdx.x == 0) table[0] = ++calls;
}
__global__ void combine(int *out, int *alias) {
  *alias += 1;
  out[0] = operation(*cursor) + weights[2], out[1] = table[3];
  total += counter;
}
__global__ void reverse(int *data) {
  extern __shared__ int words[];
  extern __shared__ char bytes[];
  words[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = bytes[4 * (blockDim.x - 1 - threadIdx.x)];
}

int main() {
  CHECK(total == 100);
  count<1><<<1, 8>>>();
  count<2><<<1, 4>>>();
  count<2><<<1, 1>>>();
  int seen[4];
  CHECK(!cudaMemcpyFromSymbol(seen, table, sizeof seen) && seen[0] == 2 && seen[1] == 2);
  const short weight = -2;
  CHECK(!cudaMemcpyToSymbol(weights, &weight, 2, 4));
  CHECK(cudaMemcpyToSymbol(weights, &weight, 2, 5) == cudaErrorInvalidValue && cudaGetLastError());

  int *address;
  CHECK(!cudaGetSymbolAddress((void **)&address, table));
  const Array<int> out({0, 0, 3});
  combine<<<1, 1>>>(out, address + 3);
  reverse<<<1, 3, 12>>>(out);
  CHECK(out.read() == std::vector{3, 5, 7} && total == 123);
  return passed();
}
