#pragma once

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// Where a branch only repeats the choice that led to it, as after an iterator's `next`, sends each edge straight to
/// where it will go. It copies no barrier. Returns whether it changed the function, whose analyses are then stale.
///
/// This is LLVM's jump threading, which by itself declines to run for a GPU.
bool threadJumps(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

} // namespace unpoint::lower
