#pragma once

#include "lower/analysis/points_to.h"

namespace unpoint::lower {

/// On a difference of two addresses that is used only if both are in one region.
inline constexpr llvm::StringLiteral boundsTestMark = "unpoint.bounds_test";

/// The pointer or the loaded bits that an integer is, once truncation, rounding and added offsets are left out.
llvm::Value &originOf(llvm::Value &integer);

/// Whether it matters beyond one launch where the buffers lie: the kernel may store a buffer's address or a number
/// that tells of it, or may use an address that the host or another launch wrote. Needs flat values.
///
/// The distance between two pointers into one buffer tells nothing, and nor does an order or an alignment.
bool sharesBufferAddresses(llvm::Module &module, const PointsTo &pointsTo);

} // namespace unpoint::lower
