#include "back/glsl/dialect.h"

#include "back/glsl/spelling.h"
#include "back/glsl/stages.h"

namespace unpoint::back::glsl {
namespace {

Dialect vulkan() { return {.version = "450", .spelling = &spelling, .builtIns = vulkanBuiltIns}; }

// The other three use no extension.
Dialect openGl() {
  return {.version = "430 core",
          .spelling = &spelling,
          .builtIns = openGlBuiltIns,
          .guarantees = {.storageBindings = 8,
                         .renderTargets = 8,
                         .textureSize = 16384,
                         .workgroup = {.size = {1024, 1024, 64}, .invocations = 1024, .bytes = 32768}},
          .hasBindingPoints = true,
          .isCompiledByDriver = true,
          .centresDepth = true,
          .countsRowsUpwards = true,
          .barrierOrdersShared = false,
          .masksSingleSamples = false,
          .hasChoiceOfDerivatives = false,
          .measuresAnyLevel = false,
          .comparesCubeArraysAtLevel = false};
}

Dialect openGlEs() {
  Dialect dialect = openGl();
  dialect.version = "310 es";
  dialect.spelling = &es310Spelling;
  dialect.builtIns = esBuiltIns;
  dialect.guarantees = {.storageBindings = 4,
                        .workgroup = {.size = {128, 128, 64}, .invocations = 128, .bytes = 16384}};
  dialect.hasPrecisions = true;
  dialect.hasInitializerLists = false;
  dialect.hasLinearVaryings = dialect.hasSampleVaryings = dialect.hasSecondBlendSource = false;
  dialect.hasAllImageFormats = dialect.hasCubeArrays = dialect.hasShadowArrayOffsets = false;
  return dialect;
}

Dialect webGl() {
  Dialect dialect = openGlEs();
  dialect.version = "300 es";
  dialect.spelling = &es300Spelling;
  dialect.guarantees = {};
  dialect.hasBindingQualifiers = dialect.hasVaryingLocations = false;
  dialect.hasEarlyDepthTests = dialect.hasMultisampledTextures = false;
  return dialect;
}

} // namespace

const Dialect &dialectOf(const Job &job) {
  static const std::array dialects = {vulkan(), openGl(), openGlEs(), webGl()};
  return dialects.at(static_cast<size_t>(job.options.dialect));
}

} // namespace unpoint::back::glsl
