// RUN: %unpoint compile %s -o %t.wgsl -ffast-math && FileCheck %s --check-prefix=FAST < %t.wgsl
// RUN: %unpoint compile %s -o %t.wgsl && FileCheck %s --check-prefix=EXACT < %t.wgsl
#include <unpoint/gpu.h>

static const float *least(const float *a, const float *b) { return *b < *a ? b : a; }

// RUN: %unpoint compile %s --entry skips_nan -o %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpSelect
// CHECK: NMin
void skips_nan(float *out, float a, float b) { *out = __builtin_fminf(a, b); }

// FAST: min(
// EXACT-NOT: min(
UNPOINT_KERNEL void k(float *out, float a, float b) { *out = *least(&a, &b); }
