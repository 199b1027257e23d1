// What the back end must know of each dialect, beyond what core/target.h tells every pass.
#pragma once

#include "back/text/stages.h"

namespace unpoint::back::glsl {

/// The least that a context has of each limit that differs between the versions of OpenGL.
struct Guarantees {
  uint32_t storageBindings = 0; ///< of buffers, and as many of images, in a stage that has any
  uint32_t renderTargets = 4;
  uint32_t textureSize = 2048;
  WorkgroupLimits workgroup;
};

struct Dialect {
  std::string_view version; ///< what follows `#version`
  const text::Spelling *spelling;
  text::BuiltInSpellings builtIns;
  Guarantees guarantees;

  bool hasBindingPoints = false;    ///< in place of descriptor sets, and of samplers that stand alone
  bool hasBindingQualifiers = true; ///< else the host assigns each binding point by name
  bool hasVaryingLocations = true;  ///< else varyings meet by name
  bool hasPrecisions = false;
  bool hasInitializerLists = true;
  bool isCompiledByDriver = false; ///< rather than by glslang
  bool centresDepth = false;       ///< clip space has z from -w to w
  bool countsRowsUpwards = false;  ///< a render target's first row is at y = -1
  bool barrierOrdersShared = true; ///< in every revision of its specification

  bool hasEarlyDepthTests = true;
  bool masksSingleSamples = true; ///< a sample mask also counts in a frame that is not multisampled
  bool hasLinearVaryings = true;
  bool hasSampleVaryings = true;
  bool hasSecondBlendSource = true;
  bool hasChoiceOfDerivatives = true; ///< between fine and coarse

  bool hasAllImageFormats = true; ///< and can both read and write each
  bool measuresAnyLevel = true;   ///< Mesa 22's llvmpipe gives all lanes the size of the first one's level
  bool hasMultisampledTextures = true;
  bool hasCubeArrays = true;
  bool comparesCubeArraysAtLevel = true; ///< in a fragment stage, where level 0 is not implied
  bool hasShadowArrayOffsets = true;     ///< at an implicit level
};

const Dialect &dialectOf(const Job &job);

} // namespace unpoint::back::glsl
