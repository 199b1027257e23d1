// Each check that fails sets its bit. The last subgroup is partial.
// DEFINE: %{run} = %unpoint run %s --threads 38 --workgroup-size 38 --arg out=zeros:8
// RUN: %{run} -cl-std=CL2.0 | FileCheck %s
// RUN: %{run} -cl-std=CL3.0 --features none -DDEMAND='__attribute__((intel_reqd_sub_group_size(8)))' | FileCheck %s
// CHECK: out: uint32[2] = 0, 38{{$}}
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#if !defined(cl_khr_subgroup_ballot) || !defined(cl_khr_subgroup_rotate)
#error the extensions are not announced
#endif
#ifndef DEMAND
#define DEMAND
#endif

#define EXPECT(condition) failed |= (uint) !(condition) << __COUNTER__

DEMAND kernel void k(global uint *out) {
  local uint tile[38];
  const uint lane = get_sub_group_local_id(), size = get_sub_group_size(), most = get_max_sub_group_size();
  const uint me = get_local_id(0), first = me - lane;
  uint failed = 0;
  EXPECT(get_sub_group_id() * most == first && size == min(most, 38 - first));
  EXPECT(get_num_sub_groups() == 37 / most + 1 && get_enqueued_num_sub_groups() == 37 / most + 1);
  EXPECT(sub_group_all(lane < size) & !sub_group_all(lane) & sub_group_any(lane) & !sub_group_any(0));
  EXPECT(all(sub_group_broadcast((long3)(me, -1L, 1L << 40), 1) == (long3)(first + 1, -1L, 1L << 40)));
  EXPECT(sub_group_reduce_add((half)lane) == size * (size - 1) / 2);
  EXPECT(sub_group_scan_inclusive_max((short)-lane) == 0);
  EXPECT(sub_group_scan_exclusive_min((char)lane) == (lane ? 0 : CHAR_MAX));
  EXPECT(sub_group_shuffle_xor(me, 1) == (me ^ 1));
  EXPECT((sub_group_shuffle_up((double)me, 1) == me - 1) | !lane);
  EXPECT((sub_group_shuffle_down((uchar)me, 1) == me + 1) | (lane + 1 == size));
  EXPECT((sub_group_rotate(lane, -1) == (lane - 1) % most) | (size < most));
  EXPECT(sub_group_clustered_rotate(me, 1, 2) == (me ^ 1));
  EXPECT(sub_group_clustered_reduce_or(me, 2) == (me | 1));

  tile[me] = me;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(tile[me ^ 1] == (me ^ 1));

  const uint4 odd = sub_group_ballot(lane % 2);
  EXPECT(odd.x == (0xaaaaaaaa & (uint)((1UL << size) - 1)) && sub_group_ballot_bit_count(odd) == size / 2);
  EXPECT(sub_group_inverse_ballot(odd) == lane % 2 && sub_group_ballot_bit_extract(odd, 1));
  EXPECT(sub_group_ballot_inclusive_scan(odd) == (lane + 1) / 2 && sub_group_ballot_exclusive_scan(odd) == lane / 2);
  EXPECT(sub_group_ballot_find_lsb(odd) == 1 && sub_group_ballot_find_msb(odd) == size - 1);
  EXPECT(get_sub_group_eq_mask().x == 1 << lane && get_sub_group_lt_mask().x == (1 << lane) - 1);
  EXPECT((get_sub_group_le_mask() ^ get_sub_group_gt_mask()).x == (1UL << most) - 1 && !get_sub_group_ge_mask().y);
  if (lane % 2) {
    EXPECT(sub_group_elect() == (lane == 1));
    EXPECT(sub_group_broadcast_first((float)me) == first + 1);
    EXPECT(sub_group_non_uniform_all_equal(lane % 2) & (sub_group_non_uniform_all_equal(lane) == (size == 2)));
    EXPECT(sub_group_non_uniform_scan_inclusive_mul(2UL) == 2UL << lane / 2);
    EXPECT(sub_group_non_uniform_scan_exclusive_logical_and(0) == (lane == 1));
    EXPECT(sub_group_non_uniform_reduce_logical_xor(6) == size / 2 % 2);
  }
  atomic_or(out, failed);
  atomic_inc(out + 1);
}
