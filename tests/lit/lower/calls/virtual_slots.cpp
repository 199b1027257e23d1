// A virtual call reaches only its own slot, so a method that is never called may hold anything.
// RUN: %unpoint compile %s --entry k -o %t.spv --print-after remove-recursion 2>&1 | FileCheck %s
// CHECK-NOT: _stack
// CHECK: define {{.*}} @k(
// CHECK-NOT: _stack
#include <cstdio>

struct Shape {
  virtual int area() const = 0;
  virtual int doubled() const { return 2 * area(); }
  virtual int print() const { return std::puts("a shape"); }
};
struct Square : Shape {
  int area() const override { return 4; }
};
struct Line : Shape {
  int area() const override { return 0; }
};

extern "C" void k(int *out, int which) {
  Square square;
  Line line;
  const Shape *shapes[] = {&square, &line};
  *out = shapes[which]->doubled();
}
