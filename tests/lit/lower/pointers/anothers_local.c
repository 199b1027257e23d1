// An invocation may keep a pointer to its own local in shared memory, but traps if it uses another's.
// DEFINE: %{run} = %unpoint run %s --threads 2 --workgroup-size 2 --arg out=zeros:24
#include <unpoint/gpu.h>

// RUN: %{run} --entry by_workgroup --arg other=0 | FileCheck %s --check-prefix=OWN
// RUN: %exits 1 %{run} --entry by_workgroup --arg other=1 | FileCheck %s --check-prefix=WORKGROUP
// RUN: %exits 1 %{run} --entry by_workgroup --arg other=1 -O0 | FileCheck %s --check-prefix=WORKGROUP
// RUN: %{run} --entry by_workgroup --arg other=0 --persistent | FileCheck %s --check-prefix=OWN
// RUN: %exits 1 %{run} --entry by_workgroup --arg other=1 --persistent | FileCheck %s --check-prefix=WORKGROUP
// OWN: = 10, 11,
void by_workgroup(int *out, int other) {
  UNPOINT_WORKGROUP int *pointers[2];
  int me = unpoint_local_id(0), local = 10 + me;
  pointers[me] = &local;
  unpoint_barrier();
  // WORKGROUP: anothers_local.c:[[@LINE+1]]:{{.*}} trapped: read through a pointer that is to another invocation's local
  out[me] = *pointers[me ^ other];
  unpoint_barrier();
}

// RUN: %{run} --entry by_buffer --arg other=0 | FileCheck %s --check-prefix=OWN
// RUN: %exits 1 %{run} --entry by_buffer --arg other=1 | FileCheck %s --check-prefix=BUFFER
void by_buffer(int *out, int other) {
  uintptr_t *addresses = (uintptr_t *)(out + 2);
  int me = unpoint_local_id(0), local[1 + other];
  addresses[me] = ~(uintptr_t)local;
  unpoint_barrier();
  // BUFFER: anothers_local.c:[[@LINE+1]]:{{.*}} trapped: write through a pointer that is to another invocation's local
  *(int *)~addresses[me ^ other] = 10 + me;
  unpoint_barrier();
  out[me] = *local;
}

// RUN: %{run} --entry by_static --arg other=0 | FileCheck %s --check-prefix=OWN
// RUN: %exits 1 %{run} --entry by_static --arg other=1 | FileCheck %s --check-prefix=STATIC
void by_static(int *out, int other) {
  UNPOINT_DISPATCH static int *pointers[2];
  static _Thread_local int own;
  int me = unpoint_local_id(0);
  own = 10 + me;
  pointers[me] = &own;
  unpoint_barrier();
  // STATIC: anothers_local.c:[[@LINE+1]]:{{.*}} trapped: read through a pointer that is to another invocation's local
  out[me] = *pointers[me ^ other];
  unpoint_barrier();
}

// RUN: %exits 1 %unpoint run %s --entry across_groups --threads 2 --workgroup-size 1 --arg out=zeros:24 \
// RUN:   | FileCheck %s --check-prefix=GROUPS
// RUN: %exits 1 %unpoint run %s --entry across_groups --threads 1,1,100 --workgroup-size 1 --arg out=zeros:24 -DALONE \
// RUN:   | FileCheck %s --check-prefix=MANY
// MANY: anothers_local.c:[[@LINE+1]]:{{.*}} trapped: a kernel that waits, and may share the address of a local, can have
void across_groups(int *out) {
  int local = 10, **shared = (int **)(out + 2);
#ifdef ALONE
  if (unpoint_group_id(2)) return;
#endif
  if (!__atomic_fetch_add(out + 4, 1, __ATOMIC_RELAXED)) {
    *shared = &local;
    __atomic_store_n(out + 5, 1, __ATOMIC_RELEASE);
    return;
  }
  while (!__atomic_load_n(out + 5, __ATOMIC_ACQUIRE)) {}
  // GROUPS: anothers_local.c:[[@LINE+1]]:{{.*}} trapped: read through a pointer that is to another invocation's local
  out[0] = **shared;
}
