// The device tells a length in words; only the host knows one in bytes.
// RUN: %unpoint compile %s -o %t.spv --reflect - | FileCheck %s --check-prefix=REFLECTION
// REFLECTION: "role": "byte_length"
// REFLECTION-NEXT: "arg": 2
// REFLECTION-NOT: "role"

// RUN: %unpoint run %s --threads 1 --arg out=zeros:20 --arg triples=zeros:40 --arg text=zeros:7 --save out=%t.bin
// RUN: od -An -tu4 -w20 %t.bin | FileCheck %s
// CHECK: 3 2 5 6 0
#include <unpoint/gpu.h>

UNPOINT_KERNEL void k(uint32_t *out, const float (*triples)[3], const char *text) {
  short local[9];
  out[0] = UNPOINT_LENGTH(triples);
  out[1] = UNPOINT_LENGTH(triples + 1);
  out[2] = UNPOINT_LENGTH(text + 2);
  out[3] = UNPOINT_LENGTH(local + 3);
  out[4] = UNPOINT_LENGTH((int *)0);
}
