#pragma once

#include "lower/context.h"

namespace unpoint::lower::autodiff {

/// Needs direct calls. Guarantees one function, with at most one `ret`, whose loops are in LLVM's simplified and closed
/// forms. Its values and accesses are scalars, and it has no memory intrinsic or shield. Refuses a kernel
/// that is too large.
void prepare(llvm::Module &module, Context &context, bool forReverse);

/// Whether it moves the odd bytes of a `memcpy` of unknown length, which there may well be none of.
bool isRemainderOfCopy(const llvm::Instruction &access);

} // namespace unpoint::lower::autodiff
