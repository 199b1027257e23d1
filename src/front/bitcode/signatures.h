#pragma once

#include "front/unit.h"

namespace unpoint::front {

/// The module's external functions, described from their LLVM types. A kernel calling convention marks one.
std::vector<Candidate> candidatesOf(const llvm::Module &module);

} // namespace unpoint::front
