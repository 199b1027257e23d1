#pragma once

#include "ir/markers.h"
#include "lower/folding_builder.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace unpoint::lower {

using Parts = llvm::SmallVector<llvm::Value *, 4>;
using PartTypes = llvm::SmallVector<llvm::Type *, 4>;

/// Rewrites a module so that each value of some types becomes several values of others.
///
/// This class deals with whatever only moves values: parameters, results, calls of defined functions, `phi`, `select`,
/// `freeze`, and undefined values. Several results travel as one struct, which `insertvalue` builds just before a
/// `ret` and `extractvalue` takes apart just after a call. A subclass says which types split, and rewrites the
/// instructions that compute with them. Needs direct calls only.
class ValueSplitter {
public:
  explicit ValueSplitter(llvm::Module &module);
  virtual ~ValueSplitter() = default;

  /// Returns whether anything changed.
  bool run();

protected:
  /// Whether values of this type, which is no struct of results, are replaced.
  virtual bool splits(llvm::Type *type) const = 0;
  /// The types that replace one which `splits`.
  virtual PartTypes partTypes(llvm::Type *type) const = 0;
  /// The parts of a constant whose type `splits`.
  virtual Parts splitConstant(llvm::Constant &constant) = 0;
  /// Builds the replacement of an instruction with `builder`, and returns the parts of its result: one value if its
  /// type does not split, none if it has no result. The builder may move on to new blocks. The original is erased
  /// later.
  virtual Parts rewrite(llvm::Instruction &instruction) = 0;

  /// Whether an instruction is to be rewritten. By default, when its result or an operand splits.
  virtual bool needsRewrite(const llvm::Instruction &instruction) const;
  /// The parts of `value` as they flow into `destination`: a `phi`, a `select`, a parameter, or a function's result.
  virtual Parts partsFor(llvm::Value *value, const llvm::Value & /*destination*/) { return partsOf(value); }

  /// What replaces an original value: the value itself if nothing does.
  Parts partsOf(llvm::Value *value);
  /// The same, for a value that has one part.
  llvm::Value *wholeOf(llvm::Value *value) { return partsOf(value).front(); }

  /// The types of the parts of any value.
  PartTypes flatTypes(llvm::Type *type) const;
  /// Repeats an instruction that has to keep its form, on operands of one part each, and takes its result apart.
  Parts repeat(llvm::Instruction &instruction);
  /// Leaves an error in the place of an instruction, or the one that it already stands for.
  Parts refuse(llvm::Instruction &instruction, const ir::Unsupported &error);

  llvm::Module &module;
  FoldingBuilder builder;

private:
  bool splitsOrHolds(llvm::Type *type) const;
  llvm::Type *resultType(llvm::Type *type) const;
  void declareReplacement(llvm::Function &function);
  void rewriteBody(llvm::Function &function);
  std::optional<Parts> rewriteMove(llvm::Instruction &instruction);
  Parts rewriteCall(llvm::CallInst &call, llvm::Function &callee);
  void rewriteReturn(llvm::ReturnInst &exit);
  void completePhi(llvm::PHINode &phi);
  void replaceFunction(llvm::Function &old, llvm::Function &replacement);

  llvm::DenseMap<llvm::Value *, Parts> replacements;
  llvm::MapVector<llvm::Function *, llvm::Function *> newFunctions;
  std::vector<llvm::Instruction *> rewritten;
  std::vector<std::pair<llvm::Instruction *, llvm::PHINode *>> phiStandIns;
};

} // namespace unpoint::lower
