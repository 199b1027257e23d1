// RUN: %unpoint run %s -O0 --threads 1 --workgroup-size 1 | FileCheck %s
// CHECK: 1,2,3,4
kernel void k() { printf("%v4hld\n", (int4)(1, 2, 3, 4)); }
