#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// Simplifies as it builds, so that a general formula costs nothing where its operands are known.
struct FoldingBuilder : llvm::IRBuilder<llvm::InstSimplifyFolder> {
  explicit FoldingBuilder(const llvm::Module &module)
      : IRBuilder(module.getContext(), llvm::InstSimplifyFolder(module.getDataLayout())) {}
  explicit FoldingBuilder(llvm::Instruction *before) : FoldingBuilder(*before->getModule()) { SetInsertPoint(before); }
};

} // namespace unpoint::lower
