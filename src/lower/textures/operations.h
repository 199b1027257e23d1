#pragma once

#include "lower/textures/samplers.h"

namespace unpoint::lower {

/// Replaces an access that needs no sampler by operations on the texture that the host binds.
void replaceUnsampled(const TextureAccess &access, Context &context);

/// The same for one that the device samples.
void replaceSampled(const TextureAccess &access, const DeviceSampling &sampling, Context &context);

} // namespace unpoint::lower
