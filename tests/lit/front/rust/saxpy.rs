// Slices take their lengths from the buffers, and `usize` costs no 64-bit arithmetic.
// RUN: %unpoint compile %s -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: %unpoint compile %s --traps=ignore -o %t.wgsl && FileCheck %s < %t.wgsl
// RUN: %unpoint compile %s --features int64 -o %t.spv && spirv-dis %t.spv | not grep 'OpTypeInt 64'
// CHECK: array<f32>
// CHECK: arrayLength
#![no_std]
use unpoint::prelude::*;

#[kernel]
pub fn saxpy(y: &mut [f32], x: &[f32], a: f32) {
    let i = global_id().x as usize;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

#[kernel]
pub fn sum(out: &mut [f32], x: &[f32], count: u32) {
    let mut total = 0.0;
    for i in 0..count as usize {
        total += x[i];
    }
    out[global_id().x as usize] = total;
}
