// REQUIRES: rustc
// RUN: %npy write %t.in.npy '<f4' 2,2 1 2 4 8
// RUN: %npy write %t.layers.npy '<i4' 2,1,1 -5 -6
// DEFINE: %{run} = %unpoint run %s --threads 1 --arg picture=%t.in.npy --arg shadow=%t.in.npy --arg how=repeat \
// DEFINE:   --arg layers=%t.layers.npy --arg out=zeros:2,1 --save out=%t.npy
// RUN: %{run} && %npy show %t.npy | FileCheck %s
// RUN: %{run} -O0 && %npy show %t.npy | FileCheck %s
// CHECK: <f4 (1, 2, 4) 3.75 2.0 -6.0 0.5 4.0 8.0 2.0 1.0

// A constant sampler is the device's, and the format is the source's.
// RUN: %unpoint compile %s --target wgsl -o - | FileCheck %s --check-prefix=WGSL
// WGSL: texture_storage_2d<rgba32float, write>
// WGSL: textureSampleLevel(picture, linear_sampler,
#![no_std]
use unpoint::prelude::*;
use unpoint::texture::{format, Depth, Sampler, Texture2d, Texture2dArray, WRITE};

const SMOOTH: Sampler = Sampler::new(Sampler::LINEAR);

#[kernel(workgroup_size(1))]
pub fn k(
    picture: &Texture2d<f32>,
    shadow: &Texture2d<Depth>,
    layers: &Texture2dArray<i32>,
    how: &Sampler,
    out: &Texture2d<f32, WRITE, { format("rgba32float") }>,
) {
    let mean = picture.sample(&SMOOTH, [0.5, 0.5], 0.0)[0];
    let wrapped = picture.sample_offset(how, [1.25, 1.25], 0.0, [-1, 0])[0];
    let last = layers.read([0, 0, layers.layers() - 1], 0)[0];
    let passed = shadow.sample_compare(&Sampler::new(Sampler::LINEAR | Sampler::LESS), [0.5, 0.5], 3.0);
    out.write([0, 0], [mean, wrapped, last as f32, passed]);
    out.write([out.size(0)[0] - 1, 0], picture.gather(&SMOOTH, [0.5, 0.5], 0));
}
