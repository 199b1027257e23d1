#pragma once

#include <llvm/ADT/StringRef.h>

namespace unpoint::ir {

/// The metadata of a store that a subgroup's active lanes make together, if it is to workgroup memory: after all of
/// their earlier accesses, and before any later one.
inline constexpr llvm::StringLiteral inStepKey = "unpoint.in_step";

} // namespace unpoint::ir
