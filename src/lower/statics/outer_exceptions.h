// Exceptions belong to a thread. On a CPU, a local static's initializer meets only those of the first thread to come;
// here it runs in every invocation, or in none.
#pragma once

#include <llvm/IR/Function.h>

namespace unpoint::lower {

/// Makes the initializer that begins at `start` trap if an exception is under way that it may ask about. Needs the
/// library's functions not yet inlined.
void trapIfExceptionShows(llvm::BasicBlock &start, const llvm::DebugLoc &position);

/// Whether it was given such a trap, which would miss the exception if the initializer ran earlier.
bool mayAskForException(const llvm::Function &initializer);

} // namespace unpoint::lower
