#pragma once

#include <llvm/IR/Function.h>

namespace unpoint::lower {

/// Rewrites a function as one loop that runs each invocation up to its next barrier, and then has all of them meet.
///
/// This is for control flow whose loops are not the user's own. There, invocations could reach a barrier on different
/// turns of a loop and miss each other. Guarantees one barrier, which every turn of the outer loop passes.
void meetInOnePlace(llvm::Function &function);

} // namespace unpoint::lower
