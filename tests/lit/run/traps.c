// A trap is reported with its position and its invocation, and nothing is saved.
// RUN: echo old > %t.saved
// RUN: %exits 1 %unpoint run %s --entry k --threads 64 --arg out=zeros:256 --arg bad=37 --save out=%t.saved | FileCheck %s
// RUN: grep -x old %t.saved
// RUN: %unpoint run %s --entry k --threads 64 --arg out=zeros:256 --arg bad=99 | FileCheck %s --check-prefix=FINE
// RUN: %unpoint run %s --entry k --threads 64 --arg out=zeros:256 --arg bad=1 --traps=ignore | FileCheck %s --check-prefix=IGNORED
// RUN: %exits 1 %unpoint run %s --entry k --threads 64 --arg out=zeros:252 --arg bad=99 --check-bounds \
// RUN:   | FileCheck %s --check-prefix=BOUNDS
#include <assert.h>
#include <unpoint/gpu.h>

void k(uint32_t *out, uint32_t bad) {
  uint32_t i = unpoint_global_id(0);
  // CHECK: traps.c:[[@LINE+1]]:{{[0-9]+}}: error: invocation 37,0,0 trapped: {{.*}}i != bad
  assert(i != bad);
  // BOUNDS: traps.c:[[@LINE+1]]:{{[0-9]+}}: error: invocation 63,0,0 trapped:
  out[i] = i + 1;
}

// FINE: out: uint32[64] = 1, 2, 3,
// IGNORED: out: uint32[64] = 1, 0, 3,
