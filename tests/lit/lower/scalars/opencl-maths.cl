// RUN: %unpoint compile %s --entry halves -o %t.spv && spirv-val %t.spv
// RUN: %unpoint compile %s --entry halves -o %t.spv --features all && spirv-val %t.spv
// RUN: %unpoint compile %s --entry floats -o %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=ACCURATE
// RUN: %unpoint compile %s --entry floats -o %t.spv -cl-fast-relaxed-math
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=RELAXED
// RUN: %unpoint compile %s --entry quotient -o %t.spv -cl-fp32-correctly-rounded-divide-sqrt
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=ROUNDED
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halves(global half *data) {
  const half4 x = vload4(0, data);
  vstore4(clamp(exp(x), (half)0, (half)9) + convert_half4_rtz(convert_int4_sat(x)) + dot(x, x), 1, data);
}

// ACCURATE-NOT: {{ Sin }}
// ACCURATE: {{ Cos }}
// ACCURATE-NOT: {{ Sin }}
// RELAXED: {{ Sin }}
kernel void floats(global float2 *data) { data[0] = sin(data[1]) + native_cos(data[2]); }

// ROUNDED: OpEntryPoint
// ROUNDED-NOT: {{OpFDiv| Sqrt }}
kernel void quotient(global float *data) { data[0] = sqrt(data[1]) / data[2]; }

// RUN: %unpoint run %s --entry quotients --threads 1 --exact-grid --arg counts=zeros:16 -w | FileCheck %s --check-prefix=LANES
// RUN: %unpoint run %s --entry quotients --threads 1 --exact-grid --arg counts=zeros:16 --f64=demote | FileCheck %s --check-prefix=LANES
// LANES: 1,-1,0.5 2,-3,0 1,-1,1
kernel void quotients(global int3 *counts) {
  const double3 rests = remquo((double3)(7, -10, 0.5) + convert_double3(*counts), (double3)3, counts);
  printf("%v3lg %v3hld ", rests, *counts);
  lgamma_r((float3)(2, -1e-20f, -1.5f), counts);
  printf("%v3hld\n", *counts);
}

// RUN: %unpoint inspect %s --print-after front -cl-fast-relaxed-math 2>&1 | FileCheck %s --check-prefix=GEOMETRY
// GEOMETRY-LABEL: @geometry(
// GEOMETRY: call {{.*}}@_Z14fast_normalizeDv3_f(
// GEOMETRY: call {{.*}}@_Z13fast_distanceDv3_fS_(
// GEOMETRY: define internal {{.*}}@_Z13fast_distanceDv3_fS_(
kernel void geometry(global float3 *data) { data[0] = normalize(data[1]) * distance(data[2], data[3]); }
