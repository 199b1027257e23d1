// Merging regions, or keeping objects among numbers, does not make a pointer seem to be a number.
// RUN: %unpoint compile %s --target wgsl -o - | FileCheck %s --implicit-check-not=switch
// CHECK: fn merged
// CHECK: fn among_numbers
#include <new>
#include <unpoint/gpu.h>

struct Item {
  const float *scale;
  float weight;
};
struct Wide {
  float weights[3];
  Item item;
};
static const float two[8] = {2}, three[8] = {3};
static const Item light = {two, 1};
static const Wide heavy = {{4, 5, 6}, {three, 7}};
static const Item *const items[] = {&light, &heavy.item};

UNPOINT_KERNEL void merged(float *out, const int *in) {
  const Item *item = items[in[0]];
  out[0] = item->scale[in[1]] * item->weight;
}

struct Shape {
  int size;
  explicit Shape(int size) : size(size) {}
  virtual int area() const { return size; }
};
struct Square : Shape {
  using Shape::Shape;
  int area() const override { return size * size; }
};

UNPOINT_KERNEL void among_numbers(int *out, const int *in) {
  alignas(Shape) char arena[256];
  new (arena + in[0]) Shape(in[1]);
  new (arena + in[2]) Square(in[3]);
  out[0] = std::launder(reinterpret_cast<Shape *>(arena + in[4]))->area();
}
