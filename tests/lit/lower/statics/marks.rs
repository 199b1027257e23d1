// Rust's marks: each invocation has its own private static, and an unmarked `static mut` is refused across a barrier.
// REQUIRES: rustc
// RUN: %unpoint run %s --entry marked --threads 4 --arg out=zeros:16 | FileCheck %s
// CHECK: = 4105, 4116, 4127, 4138
// RUN: %exits 1 %unpoint compile %s --entry unmarked -o %t.spv 2>&1 | FileCheck %s --check-prefix=ERROR
#![no_std]
use core::cell::Cell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use unpoint::prelude::*;

static ARRIVED: AtomicU32 = AtomicU32::new(0);
unpoint::private! { static OWN: Cell<u32> = Cell::new(5); }
#[link_section = ".invocation"]
static mut TENS: u32 = 10;
static mut PLAIN: u32 = 0;

#[kernel(workgroup_size(4))]
pub fn marked(out: &mut [u32]) {
    let me = local_index();
    ARRIVED.fetch_add(1000, Relaxed);
    OWN.with(|own| own.set(own.get() + me));
    unsafe { TENS += me };
    barrier();
    out[me as usize] = ARRIVED.load(Relaxed) + OWN.with(Cell::get) + 10 * unsafe { TENS };
}

#[kernel]
pub fn unmarked(out: &mut u32) {
    // ERROR: marks.rs:[[@LINE+1]]:{{.*}} static 'marks::PLAIN'; mark it #[link_section = ".dispatch"] to share it, or #[link_section = ".invocation"] to
    unsafe { PLAIN += *out };
    barrier();
    *out = unsafe { PLAIN };
}
