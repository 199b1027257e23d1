// A read at whole coordinates is a clamp and one load, with no sampler and nothing more from the host.
// RUN: %unpoint compile %s --entry copy --target wgsl -o - --reflect %t.json | FileCheck %s --implicit-check-not=sampler
// RUN: grep -q '"params": null' %t.json
// CHECK:     var in: texture_2d<f32>;
// CHECK:     var out: texture_storage_2d<rgba32float, write>;
// CHECK:     textureLoad(in,
// CHECK-NOT: textureLoad
// CHECK:     textureStore(out,

// RUN: %unpoint compile %s -cl-std=CL2.0 -o %t.spv --format both=r32sint && spirv-val --target-env vulkan1.1 %t.spv
// RUN: %unpoint compile %s -cl-std=CL3.0 -O0 -o %t.spv --format both=r32sint && spirv-val --target-env vulkan1.1 %t.spv
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#ifndef __IMAGE_SUPPORT__
#error no images
#endif

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void copy(read_only image2d_t in, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, edge, at - 1));
}

kernel void halves(image3d_t in, write_only image3d_t out) { write_imageh(out, (int4)0, read_imageh(in, edge, (float4)1)); }

#if __OPENCL_C_VERSION__ >= 200
kernel void count(read_write image1d_array_t both) { write_imagei(both, (int2)0, read_imagei(both, (int2)1) + 1); }
#endif
