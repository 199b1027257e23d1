// Finds the branches at which the invocations of a workgroup may go different ways, and not reconverge before a
// barrier.
//
// This asks what is true of a program without races, so all that read one place in shared memory between two barriers
// get one value. shader/barriers/uniformity.h asks what WGSL can prove.
#pragma once

#include "lower/analysis/pauses.h"

#include <llvm/ADT/MapVector.h>

namespace unpoint::lower {

struct Divergence {
  /// Some invocations may go to another barrier than the rest, or to the same one in another iteration of a loop.
  bool missEachOther = false;
  /// For a branch of the entry point, the successors by which only some may go on to return with no further barrier.
  llvm::MapVector<llvm::Instruction *, llvm::SmallVector<unsigned, 1>> departures;
};

/// Needs direct calls and no recursion. Traps must still be markers: one that traps does not count as diverging.
Divergence findDivergence(llvm::Module &module, const Pauses &pauses);

} // namespace unpoint::lower
