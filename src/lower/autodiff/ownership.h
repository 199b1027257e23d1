// Proofs that accesses never overlap. Each reads an address as a number with mixed digits, such as `(i * n + j) * 4 +
// c`, in which no digit can carry into the next.
#pragma once

#include "lower/autodiff/uniformity.h"

namespace unpoint::lower::autodiff {

/// Whether no two invocations reach the same byte of a buffer, or of their group's memory, through these accesses.
/// Only the first of each kind of replicas counts.
bool isOwnedByOne(const Kernel &kernel, const Uniformity &uniformity, const Region &region,
                  llvm::ArrayRef<const Touch *> touches);

/// The same for workgroups.
bool isOwnedByOneGroup(const Kernel &kernel, const Uniformity &uniformity, const Region &region,
                       llvm::ArrayRef<const Touch *> touches);

/// In `y[row * width + column]`, where both are ids, that the column is below the width.
struct RowLimit {
  const Touch *touch;
  llvm::Value *column;
  llvm::Value *width;
  unsigned rowAxis;
  bool rowIsGroup;

  /// It does not matter in a dispatch that has one row.
  llvm::Value *isExceeded(const Kernel &kernel, llvm::IRBuilderBase &builder) const;
};

/// Limits under which `isOwnedByOne` would hold, if there are any.
std::optional<llvm::SmallVector<RowLimit, 1>> limitsToBeOwnedByOne(const Kernel &kernel, const Uniformity &uniformity,
                                                                   const Region &region,
                                                                   llvm::ArrayRef<const Touch *> touches);

/// Whether one invocation reaches other bytes in each iteration of the loops around this access.
bool movesOnEachIteration(const Kernel &kernel, const Touch &touch);

} // namespace unpoint::lower::autodiff
