#pragma once

#include "unpoint/options.h"

#include <llvm/IR/Module.h>

namespace unpoint::front::rust {

/// rustc gives `loop { if c { f(); break } }` and `loop { if c { break } } f()` the same blocks, but different lanes
/// converge in `f`. So this reads the extent of each loop from the source, and marks the calls in it that may reach a
/// subgroup operation as ir/loop_marks.h says. Where macros leave that open, the call is unsupported.
void markOperationsInLoops(llvm::Module &module, const SourceOptions &options);

} // namespace unpoint::front::rust
