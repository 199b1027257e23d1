// Work-item functions, local memory, atomics, a built-in from libclc, and code that Clang once only warned of.
// RUN: %unpoint run %s --threads 8 --arg out=zeros:24 --local spare=16 2>&1 | FileCheck %s
// CHECK: warning: incompatible pointer types
// CHECK: 28{{,?}} 8{{,?}} 2{{,?}} 1{{,?}} 6{{,?}} 24
constant int table[] = {3, 9};

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *out, local int *spare) {
  local int total;
  global float *old_style = out;
  if (get_local_id(0) == 0) total = 0;
  spare[get_local_id(0)] = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, spare[3 - get_local_id(0)]);
  atomic_add(out, get_global_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) != 5) return;
  out[1] = get_global_size(0);
  out[2] = get_num_groups(0);
  out[3] = get_local_size(7);
  out[4] = total;
  out[5] = rotate(table[get_group_id(0) - 1], 3);
}
