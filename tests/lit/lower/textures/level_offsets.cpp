// A constant offset is left to the device where the sampler may be anisotropic. SwiftShader may misplace it.
// DEFINE: %{compile} = %unpoint compile %s --features filter32 -o %t.spv
// RUN: %{compile} 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{compile} --quirks loop_exits 2>&1 | not grep warning
// RUN: %{compile} --sampler how=linear,mipmap_linear 2>&1 | not grep warning
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>

UNPOINT_KERNEL void k(float *y, const unpoint::texture2d<float> &from, const unpoint::sampler &how) {
  y[0] = from.sample(how, {y[0], y[1]}, y[2])[0];
  // CHECK: level_offsets.cpp:[[@LINE+1]]:{{.*}} warning: SwiftShader misplaces a constant offset
  y[1] = from.sample(how, {y[0], y[1]}, y[2], unpoint::int4{1, 0})[0];
  y[2] = from.sample(how, {y[0], y[1]}, y[2], unpoint::int4{0, 1})[0];
}
