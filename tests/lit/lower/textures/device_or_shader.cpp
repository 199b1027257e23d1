// The device samples wherever the target and the format allow, and the reflection says what that takes.
// DEFINE: %{wgsl} = %unpoint compile %s --target wgsl -o - --reflect %t.json
// DEFINE: %{on-device} = FileCheck %s --check-prefix=DEVICE --implicit-check-not=textureLoad
// DEFINE: %{in-shader} = FileCheck %s --check-prefix=SHADER --implicit-check-not=textureSample
// DEVICE: textureSampleLevel(picture,
// SHADER-COUNT-4: textureLoad(picture,

// RUN: %{wgsl} --entry local | %{on-device}
// RUN: FileCheck %s --check-prefix=CONSTANT < %t.json
// CONSTANT:      "name": "picture",
// CONSTANT-NEXT: "kind": "texture",
// CONSTANT:      "shape": "2d",
// CONSTANT-NEXT: "access": "sampled",
// CONSTANT-NEXT: "set": 0,
// CONSTANT-NEXT: "binding": 1,
// CONSTANT-NEXT: "dimension": "2d",
// CONSTANT-NEXT: "sample_type": "float"
// CONSTANT:      "params": null,
// CONSTANT:      "samplers": [
// CONSTANT:      "binding": 2,
// CONSTANT-NEXT: "sampler_type": "filtering",
// CONSTANT-NEXT: "address": [
// CONSTANT-NEXT: "repeat",
// CONSTANT-NEXT: "mirror-repeat",
// CONSTANT-NEXT: "clamp-to-edge"
// CONSTANT:      "max_level": 0.25,

// RUN: %{wgsl} --entry given | %{on-device}
// RUN: %{wgsl} --entry given --sampler how=linear,pixels | %{on-device}
// RUN: %{wgsl} --entry given --format picture=rgba32float --features filter32 | %{on-device}
// RUN: grep -q '"filter32"' %t.json
// RUN: %{wgsl} --entry given --format picture=r32float --sampler how=nearest | %{on-device}
// RUN: FileCheck %s --check-prefix=NEAREST < %t.json
// NEAREST: "sample_type": "unfilterable-float"
// NEAREST: "sampler_type": "non-filtering"

// RUN: %{wgsl} --entry given --format picture=rgba32float | %{in-shader}
// RUN: grep -q '"role": "sampler_state"' %t.json
// RUN: %{wgsl} --entry given --sampler how=linear,border | %{in-shader}
// RUN: grep -q '"role": "channel_order"' %t.json

// Vulkan has borders.
// RUN: %unpoint compile %s --entry given --sampler how=linear,border,white -o %t.spv --reflect %t.json
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=BORDER --implicit-check-not=OpImageFetch
// RUN: grep -q '"border": "white"' %t.json
// BORDER: OpImageSampleExplicitLod
#include <unpoint/texture.hpp>
using namespace unpoint;

void given(float4 *out, const texture2d<float> &picture, const sampler &how) {
  *out = picture.sample(how, {(*out)[0], (*out)[1]});
}

void local(float4 *out, const texture2d<float> &picture) {
  constexpr sampler how = UNPOINT_SAMPLER(UNPOINT_LINEAR | UNPOINT_ADDRESS_XYZ(UNPOINT_REPEAT, UNPOINT_MIRROR, 0));
  given(out, picture, how);
}
