// Pointers are interior, aliased, stored by the host, and kept from one kernel to the next.
#include "check.h"

struct Node {
  Node *next;
  int *value;
};

struct Shape {
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  __device__ Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};

__global__ void difference(int *to, const int *middle) {
  to[threadIdx.x] = middle[threadIdx.x] - middle[-1 - (int)threadIdx.x];
}
__global__ void twice(int *one, int *other, const int *end) {
  *one = 1, *other += 2;
  one[1] = end - one;
}
__global__ void walk(Node first, int *sum) {
  for (const Node *node = &first; node; node = node->next) *sum += *node->value;
}
__global__ void keep(int **slot, int *value) { *slot = value + 1; }
__global__ void follow(int **slot) { **slot = 77; }
__global__ void create(Shape **shapes) { shapes[threadIdx.x] = new Square(threadIdx.x + 2); }
__global__ void measure(Shape **shapes, int *areas) { areas[threadIdx.x] = shapes[threadIdx.x]->area(); }

int main() {
  const Array<int> numbers({1, 4, 9, 16, 25, 36}), out(4);
  difference<<<1, 3>>>(out, numbers.data + 3);
  CHECK(out.read() == std::vector{7, 21, 35, 0});
  twice<<<1, 1>>>(out.data + 1, out.data + 1, out.data + 4);
  CHECK(out.read() == std::vector{7, 3, 3, 0});

  const Array<int> large(20 << 20);
  CHECK(!cudaMemset(large.data + large.count - 1, 1, 1));
  const Array<Node> last({{nullptr, large.data + large.count - 1}}), second({{last, numbers.data + 5}});
  walk<<<1, 1>>>({second, numbers.data + 1}, out.data + 3);
  CHECK(out.read()[3] == 41);

  const Array<int *> slot(1);
  keep<<<1, 1>>>(slot, numbers);
  follow<<<1, 1>>>(slot);
  CHECK(numbers.read()[1] == 77 && slot.read()[0] == numbers.data + 1);

  const Array<Shape *> shapes(4);
  create<<<1, 4>>>(shapes);
  measure<<<1, 4>>>(shapes, out);
  CHECK(out.read() == std::vector{4, 9, 16, 25});
  return passed();
}
