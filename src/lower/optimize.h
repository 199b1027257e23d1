// LLVM's own passes, in sequences chosen for a GPU. Under `-O0` each does only what later passes need.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Needs barriers marked. Inlines within a budget, turns private memory into values, and removes what is dead.
/// Loops are not rotated, since that costs structure and gains a GPU nothing.
PassFunction optimize;

/// The same, on a module that has been optimized and has no indirect calls, so that its size inlined is known.
PassFunction optimizeAgain;

/// Folds what lowering left: dead region numbers, offset arithmetic, masks. May bring back any scalar type or
/// intrinsic.
PassFunction simplify;

/// Removes dead and repeated code, and brings in no new type or intrinsic.
PassFunction tidy;

/// Turns every `alloca` that is only loaded and stored into SSA values.
void promoteLocals(llvm::Function &function);

/// The attribute of a library function that was optimized when it was built, and that lowering hardly changes.
/// `simplify` passes over it.
inline constexpr llvm::StringLiteral optimizedMark = "unpoint-optimized";

} // namespace unpoint::lower
