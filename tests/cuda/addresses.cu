// Pointer arguments that lead into none of the host's allocations.
#include "check.h"

struct Shape {
  __device__ virtual int sides() const = 0;
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};

__device__ int negate(int x) { return -x; }
__device__ int (*chosen)(int) = negate;

__global__ void make(void **made) { made[0] = new Square, made[1] = new int[2]{41, 42}; }

__global__ void use(int *out, int (*function)(int), const Shape *shape, const int *block, void *tag) {
  out[0] = function(21), out[1] = shape->sides(), out[2] = block ? block[1] : -1, out[3] = (size_t)tag;
}

int main() {
  int (*function)(int);
  cudaMemcpyFromSymbol(&function, chosen, sizeof function);
  const Array<void *> made(2);
  make<<<1, 1>>>(made);
  const std::vector<void *> blocks = made.read();
  const Array<int> out(4);
  use<<<1, 1>>>(out, function, (Shape *)blocks[0], (int *)blocks[1], (void *)17);
  CHECK(out.read() == std::vector<int>{-21, 4, 42, 17});
  use<<<1, 1>>>(out, function, (Shape *)blocks[0], out.data + 1, nullptr);
  CHECK(out.read() == std::vector<int>{-21, 4, 42, 0});
  return passed();
}
