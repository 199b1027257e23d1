// A constant has a plain name. With -ffast-math, `powf` brings no table of its own.
// RUN: %unpoint compile %s -ffast-math --target wgsl -o - | FileCheck %s --implicit-check-not=TBL
// CHECK: const constants = array<f32, 20>(
// CHECK: pow(
#![no_std]
use unpoint::prelude::*;

const LEVELS: &[f32; 20] = &[3., 1., 4., 1., 5., 9., 2., 6., 5., 3., 5., 8., 9., 7., 9., 3., 2., 3., 8., 4.];

#[kernel]
pub fn brighten(out: &mut f32, index: u32) {
    *out = LEVELS[index as usize % 20].powf(*out);
}
