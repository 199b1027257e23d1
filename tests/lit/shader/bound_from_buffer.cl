// Only WGSL needs a vote on what all read from one place in a buffer, unless an atomic may order a write in between.
// DEFINE: %{compile} = %unpoint compile %s -o - --entry
// RUN: %{compile} plain --target glsl | FileCheck %s --implicit-check-not=votes
// RUN: %{compile} plain --target wgsl | FileCheck %s --check-prefix=VOTES
// RUN: %{compile} ordered --target glsl | FileCheck %s --check-prefix=VOTES
// VOTES: votes

// CHECK: barrier()
static void turn(global int *counts, local int *tile) {
  for (int round = 0; round < counts[0]; ++round) {
    tile[get_local_id(0)] += round;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  counts[1 + get_local_id(0)] = tile[0];
}

kernel void plain(global int *counts) {
  local int tile[64];
  turn(counts, tile);
}

kernel void ordered(global int *counts, global int *flag) {
  local int tile[64];
  atomic_inc(flag);
  turn(counts, tile);
}

// A buffer that is first touched after the last barrier needs no ordering.
// RUN: %{compile} adds_at_end --target glsl | not grep -e coherent -e memoryBarrier
// RUN: %{compile} adds_at_end --target spirv | spirv-dis - | FileCheck %s --check-prefix=LOCAL
// LOCAL: OpControlBarrier %uint_2 %uint_2 %uint_264
kernel void adds_at_end(global int *sums, global const int *items) {
  local int tile[64];
  tile[get_local_id(0)] = items[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  sums[get_local_id(0)] += tile[63 - get_local_id(0)];
}
