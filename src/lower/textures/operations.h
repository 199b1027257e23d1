#pragma once

#include "lower/textures/samplers.h"

namespace unpoint::lower {

/// Replaces an access that needs no sampler by operations on the texture that the host binds.
void replaceUnsampled(const TextureAccess &access, EntryPoint &entry);

/// The same for one that the device samples.
void replaceSampled(const TextureAccess &access, const DeviceSampling &sampling, EntryPoint &entry);

} // namespace unpoint::lower
