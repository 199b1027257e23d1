// The default asks nothing of a device. With a feature, the device is told, and the shader stops guarding itself.
// DEFINE: %{compile} = %unpoint compile %s -o %t.spv --reflect %t.json
// DEFINE: %{check} = spirv-val --target-env vulkan1.1 %t.spv && spirv-dis %t.spv -o %t.s && cat %t.s %t.json | FileCheck %s
#include <unpoint/gpu.h>

// RUN: %{compile} --entry floats && %{check} --check-prefix=PLAIN --implicit-check-not=OpExtension
// PLAIN: %zero =
// PLAIN: "features": [],
// RUN: %{compile} --entry floats --features specials,round_even,subnormals && %{check} --check-prefix=TOLD --implicit-check-not=%zero
// TOLD: OpExecutionMode %floats SignedZeroInfNanPreserve 32
// TOLD: OpExecutionMode %floats RoundingModeRTE 32
// TOLD: OpExecutionMode %floats DenormPreserve 32
// TOLD: "specials"
// RUN: %{compile} --entry floats -ffast-math && %{check} --check-prefix=FAST --implicit-check-not=%zero --implicit-check-not=NoContraction
// FAST: OpFOrdLessThan
UNPOINT_KERNEL void floats(float *y) { y[0] = y[1] < y[2] ? y[3] * 0.0f : y[4] + y[5]; }

// RUN: %{compile} --entry halves --features f16,int16 && %{check} --check-prefix=EMULATED --implicit-check-not='OpFConvert %half'
// EMULATED: OpEntryPoint
// RUN: %{compile} --entry halves --features all && %{check} --check-prefix=HALVES --implicit-check-not='DenormPreserve 32'
// HALVES: RoundingModeRTE 16
// HALVES: DenormPreserve 16
// HALVES: OpFConvert %half
UNPOINT_KERNEL void halves(_Float16 *y, const float *x) { y[0] = x[0]; }

// RUN: %{compile} --entry whole --features all && %{check} --check-prefix=WHOLE
// WHOLE: "features": [],
UNPOINT_KERNEL void whole(uint32_t *y) { y[0] *= 3; }
