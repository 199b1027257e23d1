// From Apple's LLVM IR to the form of front.h.
#pragma once

#include "front/air/signatures.h"

namespace unpoint::front::air {

/// Drops the promises that kernels are known to break, and that Apple's compiler and GPUs forgive:
///
/// - that arguments, or accesses of different types, do not overlap;
/// - that a vector in shared memory is aligned beyond its element;
/// - that fast arithmetic meets no infinity, and makes no NaN.
void dropFalsePromises(llvm::Module &module);

/// Replaces the function by one that has a parameter for each argument, input and output of the wiring. A kernel
/// reads its built-ins from the device, and starts by initializing the threadgroup variables that have an initializer.
void rewriteKernel(llvm::Function &kernel, const Wiring &wiring);

/// Removes what is left of AIR's metadata, sections and target. Comes last.
void finishModule(llvm::Module &module);

} // namespace unpoint::front::air
