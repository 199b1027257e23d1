#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// The optional device features that an entry point needs, going by the types and operations that it reaches.
FeatureSet featuresUsed(const Module &module, const Entry &entry);

} // namespace unpoint::shader
