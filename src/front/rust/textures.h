#pragma once

#include "front/unit.h"
#include "unpoint/interface.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace unpoint::front::rust {

/// If a reference to this type is a texture or a sampler, says so in `argument`. Returns why it cannot be one, if so.
std::string describeHandle(const llvm::DIType &type, Argument &argument);

/// rust-gpu's images need not say that they hold depths. If the code compares with such an image, this leaves it to the
/// accesses of each to tell.
void leaveDepthsOpen(Unit &unit);

} // namespace unpoint::front::rust
