#pragma once

#include "lower/statics/ordering.h"

namespace unpoint::lower {

/// Each invocation has its own copy of the blocks that initializers allocate, for which `blocks` stands. The copies lie
/// apart, so this refuses a load that may get another invocation's address of one. Needs shared statics to be marked.
void refuseForeignBlocks(const llvm::GlobalVariable &blocks, llvm::Function &entry, const PointsTo &pointsTo,
                         const Ordering &ordering);

} // namespace unpoint::lower
