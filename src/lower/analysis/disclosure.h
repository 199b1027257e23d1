#pragma once

#include "lower/analysis/points_to.h"

#include <llvm/ADT/SetVector.h>

namespace unpoint::lower {

/// On a difference of two addresses that is used only if both are in one region.
inline constexpr llvm::StringLiteral boundsTestMark = "unpoint.bounds_test";

/// A static, a constant or a function. What belongs to one invocation or workgroup ends with it.
bool isStaticRegion(const Region *region);

/// The regions of whose places a computed number may tell. A distance or an order within one region tells nothing, and
/// nor does an alignment. Needs flat values.
llvm::SetVector<const Region *> disclosedRegions(llvm::Module &module, const PointsTo &pointsTo);

/// Whether it does more than copy a pointer that the host or another launch wrote.
bool usesHostPointers(llvm::Module &module, const PointsTo &pointsTo);

} // namespace unpoint::lower
