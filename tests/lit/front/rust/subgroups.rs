// DEFINE: %{run} = %unpoint run %s --threads 8 --arg sums=zeros:64 --arg alike=zeros:32
// RUN: %{run} | FileCheck %s
// RUN: %{run} -O0 --features none | FileCheck %s
// CHECK: sums{{.*}} = -7, 0, -7, -1, -7, -4, -7, -9{{$}}
// CHECK: alike{{.*}} = 3, 3, 3, 3, 3, 3, 2, 2{{$}}
#![no_std]
use unpoint::prelude::*;

#[kernel(workgroup_size(8), subgroup_size(8))]
pub fn k(sums: &mut [i64], alike: &mut [u32]) {
    let lane = subgroup::lane();
    let own = -i64::from(lane);
    sums[lane as usize] = if lane % 2 == 0 {
        subgroup::reduce(subgroup::Min, own) - i64::from(subgroup::shuffle_xor(true, 2))
    } else {
        subgroup::exclusive(subgroup::Add, own)
    };
    loop {
        let key = subgroup::first(lane / 3);
        if key == lane / 3 {
            alike[lane as usize] = subgroup::ballot(true)[0].count_ones();
            break;
        }
    }
}
