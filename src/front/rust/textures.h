#pragma once

#include "unpoint/interface.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace unpoint::front::rust {

/// If a reference to this type is a texture or a sampler, says so in `argument`. Returns why it cannot be one, if so.
std::string describeHandle(const llvm::DIType &type, Argument &argument);

} // namespace unpoint::front::rust
