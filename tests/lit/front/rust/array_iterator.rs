// An array's iterator leaves no state behind, and its loop is unrolled.
// RUN: %unpoint compile %s -o %t.wgsl && FileCheck %s --implicit-check-not=loop --implicit-check-not='for (' < %t.wgsl
// CHECK-COUNT-4: atomicAdd
#![no_std]
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use unpoint::prelude::*;

#[kernel]
pub fn count(counts: &[AtomicU32; 256], pixel: &[u8; 4]) {
    for byte in *pixel {
        counts[usize::from(byte)].fetch_add(1, Relaxed);
    }
}
