#pragma once

#include "lower/analysis/points_to.h"

#include <llvm/ADT/SetVector.h>

namespace unpoint::lower {

/// An instruction that may read or write a global variable.
struct VariableUse {
  llvm::Instruction *at;
  llvm::GlobalVariable *variable;
  bool reads, writes;
  bool isAtomic;     ///< or volatile
  bool isFromHost;   ///< the pointer may be one that the host or another launch wrote
  bool isFromOthers; ///< or one that another invocation did
};

using VariableSet = llvm::SmallSetVector<llvm::GlobalVariable *, 4>;

/// The variables that some code may read and write.
struct Footprint {
  VariableSet reads, writes;

  void add(const VariableUse &use);
  bool touches(ir::Memory memory) const;
  /// Whether it matters which of the two runs first.
  bool conflictsWith(const Footprint &other) const;
};

/// Visits each pointer that the instruction itself may follow. A function that it calls counts only if it is undefined.
void forEachAccess(llvm::Instruction &instruction,
                   llvm::function_ref<void(const llvm::Value &pointer, bool reads, bool writes)> visit);

/// `root` and all that it calls, directly or not. The initializers of marks.h count only if `withInitializers`.
llvm::SetVector<llvm::Function *> calledFrom(llvm::Function &root, bool withInitializers);

class PointsTo;

/// Which global variables each function uses. Needs direct calls.
class Footprints {
public:
  Footprints(llvm::Module &module, const PointsTo &pointsTo);

  /// Those of the function's own instructions.
  llvm::ArrayRef<VariableUse> usesIn(const llvm::Function &function) const;
  /// With all that it calls.
  Footprint of(llvm::Function &function) const;

private:
  llvm::DenseMap<const llvm::Function *, std::vector<VariableUse>> uses;
};

} // namespace unpoint::lower
