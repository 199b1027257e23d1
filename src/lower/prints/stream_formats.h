#pragma once

#include "ir/reachable.h"
#include "lower/context.h"

namespace unpoint::lower {

/// For a kernel that uses `std::cout`: warns if one invocation may set a format that another would see on a CPU.
/// `reached` is all that the entry point may use.
void warnOfFormats(llvm::Module &module, const ir::GlobalSet &reached, Diagnostics &diagnostics);

} // namespace unpoint::lower
