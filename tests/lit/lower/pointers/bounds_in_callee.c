// A function that is not inlined checks against its caller's local.
// RUN: %unpoint run %s --check-bounds --verify-each --threads 1 --arg out=zeros:4 --arg at=2 | FileCheck %s
// RUN: %exits 1 %unpoint run %s --check-bounds --threads 1 --arg out=zeros:4 --arg at=3 2>&1 | FileCheck %s --check-prefix=PAST
// CHECK: 70
// PAST: read of 4 bytes is out of bounds
#include <unpoint/gpu.h>

__attribute__((noinline)) static unsigned get(const unsigned *words, unsigned at) { return words[at]; }

UNPOINT_KERNEL void k(unsigned *out, unsigned at) {
  unsigned words[4] = {10, 20, 15 * at, 40};
  *out = get(words, at) + get(words + 1, at);
}
