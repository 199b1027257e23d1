#pragma once

#include <llvm/IR/Instructions.h>

namespace unpoint::lower {

/// Runs a call of constants at compile time, and makes what it leaves in statics their initializers. Fails, and changes
/// none, if it needs anything that only a device knows, or runs too long. Unlike LLVM's `Evaluator`, it takes loops,
/// atomics and volatile accesses.
bool evaluateCall(const llvm::CallInst &call);

} // namespace unpoint::lower
