// `errno` and the exceptions under way belong to a thread. On a CPU, a local static's initializer meets only those of
// the first thread to come; here it runs in every invocation. These functions keep that from showing unnoticed.
#pragma once

#include <llvm/IR/Function.h>

namespace unpoint::lower {

/// Whether it does more with the value that `errno` had before it than put that back.
bool usesEarlierErrno(llvm::Function &initializer);

/// Makes its calls trap if it changes `errno`, where other code reads that. For optimized code, in which fewer do.
void trapIfErrnoChanges(llvm::Function &initializer);

/// Makes the initializer that begins at `start` trap if an exception is under way that it may ask about. Needs the
/// library's functions not yet inlined.
void trapIfExceptionShows(llvm::BasicBlock &start, const llvm::DebugLoc &position);

} // namespace unpoint::lower
