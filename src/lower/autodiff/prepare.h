// The passes that only differentiation needs. With the others that pipeline.cpp runs before it, they leave one
// function, with at most one `ret`, whose values and accesses are scalars, and which has no memory intrinsic or shield.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Needs direct calls and no recursion. Guarantees that the entry point calls nothing that is defined. Refuses a kernel
/// that is then too large.
PassFunction inlineAllCalls;

/// Unrolls the short loops that read shared floats. A row that is read in a straight line gets its gradient with fewer
/// collisions; see shared_adds.h.
PassFunction unrollShortLoops;

/// Needs flat values. Guarantees that no vector is loaded or stored. Neighbouring lanes are joined again when pointers
/// have been lowered.
PassFunction splitVectorAccesses;

/// Expands memory intrinsics. A long copy moves whole elements if its length shows their size, so that it cuts no float
/// in two.
PassFunction expandCopies;

/// Makes a `select` of `(a & mask) | (b & ~mask)`, which is how Clang writes `?:` on vectors, and no arithmetic on
/// bits.
PassFunction recoverSelects;

/// Needs one function. Guarantees at most one `ret`.
PassFunction mergeReturns;

/// Guarantees LLVM's simplified and closed forms of loops. For reverse mode it also rotates them.
PassFunction canonicalizeLoops;

/// Whether it moves the odd bytes of a `memcpy` of unknown length, which there may well be none of.
bool isRemainderOfCopy(const llvm::Instruction &access);

} // namespace unpoint::lower
