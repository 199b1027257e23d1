#pragma once

#include "ir/reachable.h"
#include "ir/source.h"

namespace unpoint::lower {

bool isInUsersCode(const llvm::Instruction &instruction);

/// Where the user's own code prints or stops the program. An assertion is there to hold, so it does not count.
std::optional<SourcePosition> findReport(const ir::GlobalSet &code);

} // namespace unpoint::lower
