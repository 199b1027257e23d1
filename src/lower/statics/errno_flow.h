// `errno` belongs to a thread. On a CPU, a local static's initializer meets only that of the first thread to come; here
// it runs in every invocation, or in none.
#pragma once

#include "lower/analysis/points_to.h"

namespace unpoint::lower {

/// Follows a value of `errno` to the code that does more with it than save it and put it back. Needs direct calls.
class ErrnoFlow {
public:
  ErrnoFlow(llvm::Module &module, const PointsTo &pointsTo);

  /// Whether it may use the value that `errno` had before it.
  bool entersInto(llvm::Function &initializer) const;
  /// Whether it may set `errno` for the code after it to use.
  bool leaves(llvm::Function &initializer) const;
  /// Needs `leaves(initializer)`.
  void trapIfChangedBy(llvm::Function &initializer) const;

private:
  class Search;

  const PointsTo &pointsTo;
  llvm::GlobalVariable *variable = nullptr;
  /// Those of `errno`, and of the locals in which it may be saved.
  llvm::DenseMap<const llvm::Value *, llvm::SmallSetVector<llvm::Instruction *, 2>> readers;
};

} // namespace unpoint::lower
