// The shadows of a differentiated kernel, as `run` fills them.
#pragma once

#include "cli/kernel_arguments.h"

namespace unpoint::cli {

/// Gives each shadow that is not in `given` the size and type of its buffer, and fills it with seeds or zeros. Refuses
/// one that was given, and is shorter than its buffer.
void completeShadows(const EntryPoint &entry, std::span<const Assignment *const> given, Seeds seeds,
                     const Textures &textures, KernelArguments &arguments);

} // namespace unpoint::cli
