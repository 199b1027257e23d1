#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstrTypes.h>

namespace unpoint::lower {

/// For an analysis that cannot see through calls: inlines these, and those that they bring along, up to a fixed size.
/// Leaves the calls of recursive functions, and of those that `isKept`. Returns the functions that grew.
llvm::SetVector<llvm::Function *> inlineDeeply(llvm::Module &module, llvm::SmallVector<llvm::CallBase *, 0> calls,
                                               llvm::function_ref<bool(llvm::Function &)> isKept);

} // namespace unpoint::lower
