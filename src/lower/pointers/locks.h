#pragma once

#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// A table of spin locks in an internal buffer, each of which guards all the addresses that hash to it.
class Locks {
public:
  Locks(llvm::Module &module, Context &context);

  /// Replaces an atomic of several words by accesses of each, under the lock of its address. All the atomics that may
  /// touch those words must be guarded, and must agree on whether they `stayInWorkgroup`.
  void guard(llvm::Instruction &atomic, bool stayInWorkgroup);

private:
  llvm::Value *lockFor(llvm::Value *pointer, bool staysInWorkgroup, llvm::IRBuilderBase &builder);

  llvm::Module &module;
  Context &context;
  bool mustNotYield; ///< since lanes that had yielded could not reconverge for a subgroup operation
  llvm::GlobalVariable *table = nullptr;
};

} // namespace unpoint::lower
