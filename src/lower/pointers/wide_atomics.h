#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Chooses a form for the atomics of more than 32 bits in shared memory, the same for all that may meet in one region.
/// Needs direct calls. Guarantees that those which remain have 64 bits, hold no pointer, and are either the device's
/// own or marked by `goesByHalves`. The rest take a lock, and so may wait for another invocation.
PassFunction chooseWideAtomics;

/// Whether it is an update whose two words may be updated one after the other, since nobody looks in between.
bool goesByHalves(const llvm::Instruction &atomic);

inline bool hasWideAtomics(const TargetDescription &target) {
  return target.has(Feature::Atomics64) && target.has(Feature::Int64);
}

} // namespace unpoint::lower
