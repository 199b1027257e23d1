#pragma once

#include "lower/textures/accesses.h"

namespace unpoint::lower {

/// Decides from the accesses what the source leaves open of each texture and sampler argument: the kind of texel, the
/// format and use of a storage texture, the dimension that the host binds, and whether a sampler compares.
/// Removes the accesses that this rules out, from the module and from the list.
void settleTextureTypes(std::vector<TextureAccess> &accesses, Context &context);

} // namespace unpoint::lower
