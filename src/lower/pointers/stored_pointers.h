#pragma once

#include "lower/analysis/points_to.h"
#include "unpoint/layout.h"

namespace unpoint::lower {

/// Tells the layout each buffer's region, and if `withUses`, where pointers pass between the entry point and memory
/// that outlasts it. An address that arithmetic has changed beyond its offset is not seen to be stored.
void publishRegions(llvm::Module &module, const PointsTo &pointsTo, bool withUses, Layout &layout);

} // namespace unpoint::lower
