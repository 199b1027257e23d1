#pragma once

#include <llvm/IR/PassManager.h>

namespace unpoint::lower {

/// LICM keeps what a loop stores at one address in a register, and stores it after the loop, whether the loop did or
/// not. It trusts types to say that nothing else touches the place, which is wrong where storage is reused, as in a
/// `std::variant`. Guarantees that no store that it could treat so has a type, unless it is to a marked local.
struct UntypeLoopStores : llvm::PassInfoMixin<UntypeLoopStores> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

/// Marks the structs that hold no union and no array of bytes. Needs locals that still have the source's types.
void markLocalsOfOneType(llvm::Function &function);

} // namespace unpoint::lower
