#pragma once

#include "structure/symbols.h"

#include <llvm/IR/Instructions.h>

#include <set>

namespace unpoint::structure {

/// Translates all of one function but its branches. A phi becomes a variable, stored on each edge and loaded on
/// arrival.
class Translator {
public:
  Translator(Symbols &symbols, const llvm::Function &source, shader::Builder builder);

  shader::ValueId valueOf(const llvm::Value *value, shader::Builder &builder) {
    return partsOf(value, builder).front();
  }

  /// Translates a block up to its terminator, and that too unless it is a branch.
  void addBlock(const llvm::BasicBlock &block, shader::Builder &builder);
  /// The same for a block that is repeated at each edge into it, and so needs no variables for its phis.
  void addCopyOfBlock(const llvm::BasicBlock &from, const llvm::BasicBlock &block, shader::Builder &builder);
  void addEdge(const llvm::BasicBlock &from, const llvm::BasicBlock &to, shader::Builder &builder);
  /// After a loop, the variables of its header's phis still hold their last values.
  void leaveLoop(const llvm::BasicBlock &header, shader::Builder &builder);
  /// Once all is written: gives locals to the values that are used outside their scope.
  void finish(shader::Builder &builder);

private:
  /// One value for a scalar, and one for each member of a struct.
  using Parts = llvm::SmallVector<shader::ValueId, 1>;

  Parts partsOf(const llvm::Value *value, shader::Builder &builder);
  llvm::ArrayRef<shader::VariableId> variablesOf(const llvm::PHINode &phi, shader::Builder &builder);
  Parts loadPhi(const llvm::PHINode &phi, shader::Builder &builder);
  void addBody(const llvm::BasicBlock &block, shader::Builder &builder);
  void addReturn(const llvm::Instruction &terminator, shader::Builder &builder);

  Parts translate(const llvm::Instruction &instruction, shader::Builder &builder);
  shader::ValueId apply(Op op, const llvm::Instruction &instruction, unsigned operandCount, shader::Builder &builder);
  shader::ValueId binary(const llvm::BinaryOperator &instruction, shader::Builder &builder);
  shader::ValueId compare(const llvm::CmpInst &instruction, shader::Builder &builder);
  shader::ValueId convert(const llvm::CastInst &instruction, shader::Builder &builder);
  Parts select(const llvm::SelectInst &instruction, shader::Builder &builder);
  Parts call(const llvm::CallInst &instruction, shader::Builder &builder);
  shader::TypeId operandType(const llvm::Type *type);
  shader::ValueId operandOf(const llvm::Value *value, shader::Builder &builder);
  shader::ValueId operation(Op op, const llvm::CallInst &instruction, shader::Builder &builder);

  Symbols &symbols;
  bool endsLifetimes;
  std::set<shader::VariableId> carried; ///< the variables of the phis of loops' headers
  llvm::DenseMap<const llvm::Value *, Parts> values;
  llvm::DenseMap<const llvm::PHINode *, llvm::SmallVector<shader::VariableId, 1>> phiVariables;
};

} // namespace unpoint::structure
