#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// The optional device features that an entry point needs, going by the types and operations that it reaches.
FeatureSet featuresUsed(const Module &module, const Entry &entry);

/// `Specials`, `RoundEven` or `Subnormals`, for the floats of one width.
struct FloatMode {
  Feature mode;
  uint32_t width;
};

/// Those that an entry point with these features must ask for.
std::vector<FloatMode> floatModesOf(FeatureSet used);

} // namespace unpoint::shader
