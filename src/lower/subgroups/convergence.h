// Which lanes are active at a subgroup operation follows from the branches and loops around it, so those must stay.
#pragma once

#include "lower/context.h"

#include <llvm/ADT/SetVector.h>

namespace unpoint::lower {

/// The operations at which lanes converge, and the functions that may reach one.
llvm::SetVector<llvm::Function *> convergingFunctions(llvm::Module &module);

/// Marks subgroup operations and derivatives under a recursive function as unsupported. Its calls become iterations of
/// one loop, in which lanes at different depths would converge.
PassFunction refuseConvergentRecursion;

/// Needs final control flow. Drops the markers of iterations.h, turns a subgroup's barrier into the workgroup's where
/// the device has none that is wide enough, and tells the interface whether the code relies on the width of the
/// device's subgroups.
PassFunction settleSubgroups;

} // namespace unpoint::lower
