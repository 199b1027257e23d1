// A pointer that one launch stores must mean the same to the next, or else nothing at all. So in a persistent
// specialization no region whose address may escape keeps the small number that this entry point gave it:
//
// - A buffer's high word is the host's to choose, one for each allocation, from whose start its offsets count.
// - That of a static, a constant or a function is the host's too, one for each name in the program. So all its kernels
//   compare and subtract such addresses alike. Following one traps in a kernel that lacks its region.
#pragma once

#include "lower/analysis/points_to.h"
#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// Needs flat values, and regions that are not yet merged. Guarantees the notes of `highWordKey`, the layout's
/// `lastingRegions`, and the internal buffer of `Regions` if the kernel shares the addresses of buffers.
PassFunction numberLastingRegions;

/// The high word of a buffer that has such a note. Until `loadRegionNumbers` it is a call with no effects.
llvm::Value *hostNumberOf(const Region &buffer, llvm::IRBuilderBase &builder);

/// Reads those of the host's numbers that the optimizer has left in use. Needs lowered pointers.
PassFunction loadRegionNumbers;

} // namespace unpoint::lower
