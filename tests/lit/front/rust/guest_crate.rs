// Workgroup memory, barriers, atomics, maths and a struct by value, through the guest crate.
// RUN: %unpoint inspect %s | FileCheck %s --check-prefix=ARGS
// RUN: %unpoint run %s --threads 8 --arg out=zeros:32 --arg total=zeros:4 --arg scale=2,-1,16 | FileCheck %s
// ARGS:      reverse: workgroup size 4,1,1
// ARGS-NEXT: 0 out: buffer, &mut [i32]
// ARGS-NEXT: 1 total: buffer, &AtomicU32
// ARGS-NEXT: 2 scale: value of 12 bytes, Scale
// CHECK: 9{{,?}} 7{{,?}} 5{{,?}} 3{{,?}} 17{{,?}} 15{{,?}} 13{{,?}} 11
// CHECK: total{{.*}}28
#![no_std]
use core::sync::atomic::{AtomicU32, Ordering};
use unpoint::prelude::*;

const SIZE: usize = 4;

pub struct Scale {
    factor: u8,
    offset: i32,
    square: f32,
}

#[panic_handler]
fn own_handler(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[kernel(workgroup_size(SIZE))]
pub fn reverse(out: &mut [i32], total: &AtomicU32, scale: Scale, #[workgroup] tile: &mut [i32; SIZE]) {
    let (id, me) = (global_id().x, local_index() as usize);
    tile[me] = id as i32 * i32::from(scale.factor) + scale.offset + scale.square.sqrt().round() as i32;
    total.fetch_add(id, Ordering::Relaxed);
    barrier();
    out[id as usize] = tile[SIZE - 1 - me];
}
