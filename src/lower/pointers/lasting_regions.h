// A pointer that one launch stores must mean the same to the next, or else nothing at all. So in a persistent
// specialization no region whose address may escape keeps the small number that this entry point gave it:
//
// - A buffer's high word is the host's to choose, one for each allocation, from whose start its offsets count.
// - A static, a constant or a function gets one from a range that the host keeps for kernels with just the same ones.
//   To any other kernel that is no region, so following it traps, and so does setting it against another static's.
#pragma once

#include "lower/analysis/points_to.h"
#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// Needs regions that are final. Guarantees the notes of `highWordKey`; the internal buffer of `Regions`, if the kernel
/// shares the addresses of buffers; and a comparison of pointers wherever a static's address may meet the host's
/// integer.
PassFunction numberLastingRegions;

/// The high word of a buffer that has such a note. Until `loadRegionNumbers` it is a call with no effects.
llvm::Value *hostNumberOf(const Region &buffer, llvm::IRBuilderBase &builder);

/// Whether comparing the two may set another kernel's address of a static against a different address of the same one.
bool mayCompareForeignStatics(const llvm::Value &one, const llvm::Value &other, const PointsTo &pointsTo);
/// Whether it does, given their high words.
llvm::Value *comparesForeignStatics(llvm::Value *one, llvm::Value *other, const Context &context,
                                    llvm::IRBuilderBase &builder);

/// Reads those of the host's numbers that the optimizer has left in use. Needs lowered pointers.
PassFunction loadRegionNumbers;

} // namespace unpoint::lower
