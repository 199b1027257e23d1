// REQUIRES: rustc
// RUN: %text-targets %s %t
// RUN: cat %t.wgsl %t.glsl %t.hlsl %t.metal %t.json | FileCheck %s
// CHECK: textureNumSamples(colours)
// CHECK: textureSamples(colours)
// CHECK: Texture2DMS<float4> colours
// CHECK: colours.get_num_samples()
// CHECK: "multisampled": true

// RUN: %exits 1 %unpoint compile %s --rustc=--cfg=sampled -o %t.spv | FileCheck %s --check-prefix=SAMPLED
// SAMPLED: error: 'colours': a texture that is multisampled cannot be sampled
#![no_std]
use unpoint::prelude::*;
use unpoint::texture::{Depth, Texture2dMultisampled};

#[kernel(workgroup_size(1))]
pub fn resolve(out: &mut f32, colours: &Texture2dMultisampled<f32>, depths: &Texture2dMultisampled<Depth>) {
    let corner = [colours.size(0)[0] - 1, 0];
    for sample in 0..colours.levels() {
        *out += colours.read(corner, sample)[0] * depths.read(corner, sample)[0];
    }
    #[cfg(sampled)]
    (*out = colours.sample(&unpoint::texture::Sampler::new(0), [0.5, 0.5], 0.0)[0]);
}
