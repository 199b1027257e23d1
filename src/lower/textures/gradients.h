// Derivatives between pixels, and sampling that takes its level from them.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// The operations and primitives that look at the other pixels of their quad, and all that call one of them.
llvm::SetVector<llvm::Function *> derivingFunctions(llvm::Module &module);

/// How the first `lanes` lanes of a vector of floats change along x, and along y. The other lanes are zeros.
std::array<llvm::Value *, 2> gradientsOf(llvm::IRBuilderBase &builder, llvm::Value *vector, uint32_t lanes);

} // namespace unpoint::lower
