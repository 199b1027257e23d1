// A float may be moved in pieces, as `qsort` moves bytes. Its whole derivative then travels with the last piece, which
// has the sign and the exponent. That is linear, so it serves both modes.
#pragma once

#include "lower/autodiff/lanes.h"
#include "lower/autodiff/shadows.h"

namespace unpoint::lower::autodiff {

/// Whether the access, which reaches a piece of a float of this type, reaches the last one.
llvm::Value *isLastPiece(const Touch &touch, llvm::Type *whole, llvm::IRBuilderBase &builder);

/// Where the derivative of a lane of the access lies. For a piece, that exists only if it is the last.
Place placeOfLane(const Touch &touch, llvm::ArrayRef<const Region *> regions, const Lane &lane, const Lanes &lanes,
                  Shadows &shadows, llvm::IRBuilderBase &builder);

/// What must be zero for an access that may cut a float to do no harm.
Place placeOfCut(const Touch &touch, llvm::ArrayRef<const Region *> regions, const Lanes &lanes, Shadows &shadows,
                 llvm::IRBuilderBase &builder);

/// Checks that an invocation has in the end moved whole floats, and not, say, their fractions alone.
class PieceCount {
public:
  PieceCount(const Kernel &kernel, Emitter &emitter) : kernel(kernel), emitter(emitter) {}

  /// Counts a piece that is stored where the emitter stands.
  void add(const Touch &store, llvm::Type *whole);
  /// Once all are counted.
  void check();

private:
  const Kernel &kernel;
  Emitter &emitter;
  llvm::AllocaInst *balance = nullptr;
  const llvm::Instruction *first = nullptr;
};

} // namespace unpoint::lower::autodiff
