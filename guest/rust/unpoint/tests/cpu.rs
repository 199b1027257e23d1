//! Kernels called on the CPU.

use std::sync::atomic::{AtomicU32, Ordering};
use unpoint::{cpu, prelude::*};

#[kernel(workgroup_size(8))]
fn reverse(data: &[Shared<u32>], #[workgroup] tile: &[Shared<u32>; 8]) {
    let (i, me) = (global_id().x as usize, local_index() as usize);
    // SAFETY: each invocation writes only its own elements, and the barrier comes before it reads another's.
    unsafe {
        tile[me].set(data[i].get());
        barrier();
        data[i].set(tile[7 - me].get());
    }
}

#[test]
fn ids_cover_the_grid_once() {
    let mut visits = [0; 2 * 3 * 4 * 5];
    cpu::dispatch([2, 4, 1], [3, 1, 5], || {
        let (id, size) = (global_id(), global_size());
        visits[((id.z * size.y + id.y) * size.x + id.x) as usize] += 1;
    });
    assert_eq!(visits, [1; 120]);
}

#[test]
fn a_barrier_orders_workgroup_memory() {
    let mut data: Vec<u32> = (0..16).collect();
    let (shared, tile) = (Shared::from_mut_slice(&mut data), Default::default());
    cpu::dispatch_threads(2, 8, || reverse(shared, &tile));
    assert_eq!(data, [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]);
}

#[test]
fn a_finished_invocation_does_not_hang_its_group() {
    let passed = AtomicU32::new(0);
    cpu::dispatch_threads(1, 8, || {
        if local_index() < 5 {
            barrier();
            passed.fetch_add(1, Ordering::Relaxed);
        }
    });
    assert_eq!(passed.into_inner(), 5);
}

#[test]
#[should_panic(expected = "a barrier needs")]
fn a_barrier_needs_threads() {
    cpu::dispatch(1, 2, barrier);
}

#[test]
fn float_methods_agree_with_std() {
    assert_eq!(Float::atan2(1.0f32, 2.0), 1.0f32.atan2(2.0));
    assert_eq!(Float::mul_add(2.0f64, 3.0, 4.0), 10.0);
    assert_eq!(Float::powi(2.0f32, -3), 0.125);
    assert_eq!(Float::fract(-1.25f32), -0.25);
}

#[test]
fn lanes_meet_only_those_on_their_own_path() {
    cpu::dispatch_subgroups(1, 12, 8, || {
        let lane = subgroup::lane();
        let lanes = if subgroup::id() == 0 { 8 } else { 4 };
        if lane & 1 == 0 {
            assert_eq!(subgroup::ballot(true), [0x55 & ((1 << lanes) - 1), 0, 0, 0]);
        } else {
            assert_eq!(subgroup::exclusive(subgroup::Add, 1.5f32), (lane / 2) as f32 * 1.5);
        }
        for turn in 0..lane {
            assert_eq!(subgroup::first(lane), turn + 1);
        }
        assert_eq!(subgroup::reduce(subgroup::Min, -(lane as i8)), 1 - lanes);
        assert_eq!(subgroup::shuffle_up(u64::from(lane) << 40, 1), u64::from(lane.max(1) - 1) << 40);
        barrier();
    });
}

#[test]
fn without_threads_each_invocation_is_a_subgroup() {
    cpu::dispatch(1, 3, || {
        assert_eq!((subgroup::size(), subgroup::count(), subgroup::id()), (1, 3, local_index()));
        assert!(subgroup::elect() && subgroup::exclusive(subgroup::And, false));
    });
}
