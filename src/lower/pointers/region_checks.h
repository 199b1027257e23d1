#pragma once

#include "lower/pointers/local_owners.h"

namespace unpoint::lower {

/// The accesses that must test their pointer's region number, because it may match none of their targets.
///
/// A pointer that can only be an address or null is tested only if it has been through memory and the access must
/// choose a region anyway. No access repeats a test that another has made on the way to it.
llvm::DenseSet<const llvm::Instruction *> findCheckedAccesses(llvm::Module &module, const PointsTo &pointsTo,
                                                              const LocalOwners &owners);

} // namespace unpoint::lower
