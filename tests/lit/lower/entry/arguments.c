// RUN: %unpoint compile %s --entry k -o %t.spv --alias b=a --null c --reflect - | FileCheck %s
// RUN: %exits 2 %unpoint compile %s --entry k -o %t.spv --alias a=scale 2>&1 | FileCheck %s --check-prefix=KIND
// RUN: %exits 2 %unpoint compile %s --entry k -o %t.spv --null z 2>&1 | FileCheck %s --check-prefix=NAME
// KIND: --alias: argument 'scale' of 'k' is not a buffer
// NAME: --null: no entry point has an argument 'z'

// CHECK: "name": "a"
// CHECK: "binding": 0
// CHECK: "name": "b"
// CHECK: "binding": 0
// CHECK-NEXT: "access": "read_write"
// CHECK: "name": "c"
// CHECK-NEXT: "kind": "null"
// CHECK: "name": "scale"
// CHECK: "offset": 0
// CHECK: "name": "wide"
// CHECK: "offset": 8
// CHECK: "params"
// CHECK: "binding": 1
void k(int *a, const int *b, const int *c, char scale, long wide) { *a = (c ? *c : b[1]) * scale + (int)(wide >> 40); }
