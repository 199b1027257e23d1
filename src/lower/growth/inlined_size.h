// A driver inlines every call, which can multiply a shader's size until it never finishes compiling.
#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// The instructions of each function once all of its calls are inlined.
using InlinedSizes = llvm::DenseMap<const llvm::Function *, uint64_t>;
InlinedSizes inlinedSizes(llvm::ArrayRef<llvm::Function *> calleesFirst);

/// Whether the entry point would grow too much for a driver.
bool isTooLargeInlined(llvm::Module &module);

/// Whether the entry point, with every call inlined, would keep a driver busy for many seconds. Its time goes by the
/// branches: code without any costs little.
bool hasTooManyBranches(llvm::Module &module);

} // namespace unpoint::lower
