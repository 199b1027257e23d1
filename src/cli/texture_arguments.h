// From `--arg NAME=VALUE` to textures and samplers.
#pragma once

#include "cli/request.h"
#include "formats/texels.h"

namespace unpoint::cli {

/// By the argument's index.
using Textures = std::map<size_t, formats::Texture>;

inline bool isTextureOrSampler(const Argument &argument) {
  return argument.kind() == Argument::Kind::Texture || argument.kind() == Argument::Kind::Sampler;
}

/// Reads the kernel's textures, and adds their formats and its samplers' states to `specialization`. Compiled with
/// those, the kernel leaves to the device all that the device can do.
Textures readTextures(const EntryPoint &entry, std::span<const Assignment> assignments, Specialization &specialization);

} // namespace unpoint::cli
