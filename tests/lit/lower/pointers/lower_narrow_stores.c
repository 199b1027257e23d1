// Four bytes that cover a word become one plain store.
// RUN: %unpoint compile %s -o %t.spv --print-after lower-narrow-stores 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}atomic'
#include <unpoint/gpu.h>

// CHECK: call void @unpoint.store{{.*}}@y,
struct Pixel {
  _Alignas(4) unsigned char r;
  unsigned char g, b, a;
};

UNPOINT_KERNEL void k(struct Pixel *y, unsigned n) { y->r = n, y->g = n / 3, y->b = n / 5, y->a = n / 7; }
