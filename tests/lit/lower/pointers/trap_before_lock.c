// A bad pointer to a wide atomic traps without taking its lock, for which all others would wait.
// RUN: %exits 1 %unpoint run %s --entry k --threads 4096 --arg counters=zeros:32768 --features none --timeout 60 | FileCheck %s
#include <unpoint/gpu.h>

void k(uint64_t **counters) {
  uint64_t **own = &counters[unpoint_global_id(0)];
  // CHECK: trap_before_lock.c:[[@LINE+1]]:{{.*}} through a pointer that is not to writable memory
  *own += __atomic_fetch_add(*own, 1, __ATOMIC_RELAXED);
}
