// A device's sampler has no derivative. So the kernel keeps the device's result, and takes the derivative of the same
// access as the shader would emulate it. Where nothing needs that derivative, the emulation is dead code.
#pragma once

#include "lower/textures/accesses.h"

namespace unpoint::lower {

/// Stops the gradients of an access that the device samples, and gives its result the derivative of a copy. Returns
/// that copy, for the caller to emulate. If the shader cannot, there is none, and a derivative through the access is
/// refused.
std::optional<TextureAccess> lendSlopeTo(const TextureAccess &access, Context &context);

} // namespace unpoint::lower
