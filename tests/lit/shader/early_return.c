// Invocations that return or trap must not hang their group at a barrier. Threads on a CPU cannot mirror this.
// RUN: %unpoint run %s --entry count_neighbours --workgroup-size 8 --threads 24 --arg out=zeros:96 --arg n=11 --save out=%t.bin
// RUN: %python -c "import array, sys; print(*array.array('I', open(sys.argv[1], 'rb').read()))" %t.bin | FileCheck %s
// CHECK: {{^}}8 15 21 26 30 33 35 36 3 5 6 0 0 0 0 0 0 0 0 0 0 0 0 0{{$}}

// RUN: %exits 1 %unpoint run %s --entry trap_in_callee --workgroup-size 8 --threads 8 --arg out=zeros:32 | FileCheck %s --check-prefix=TRAP
#include <stdint.h>

uint32_t unpoint_global_id(uint32_t dim);
uint32_t unpoint_local_id(uint32_t dim);
void unpoint_barrier(void);

static __attribute__((section(".workgroup"))) uint32_t present[8];

// Lane i stays for i + 1 iterations, and in each adds up how many lanes are still there.
void count_neighbours(uint32_t *out, uint32_t n) {
  uint32_t id = unpoint_global_id(0), lane = unpoint_local_id(0);
  present[lane] = id < n;
  if (id >= n) return;
  for (uint32_t turn = 0;; turn++) {
    unpoint_barrier();
    for (uint32_t other = 0; other < 8; other++) out[id] += present[other];
    unpoint_barrier();
    if (turn == lane) present[lane] = 0;
    unpoint_barrier();
    if (turn == lane) return;
  }
}

__attribute__((noinline)) static void step(uint32_t turn) {
  unpoint_barrier();
  // TRAP: early_return.c:[[@LINE+1]]:
  if (turn == 2 && unpoint_local_id(0) == 5) __builtin_trap();
  unpoint_barrier();
}

void trap_in_callee(uint32_t *out) {
  for (uint32_t turn = 0; turn < 100; turn++) step(turn);
  out[unpoint_global_id(0)] = 1;
}
