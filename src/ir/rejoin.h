#pragma once

#include <llvm/ADT/StringRef.h>

namespace unpoint::ir {

/// A marker that does nothing, and that is convergent: LLVM sends no path round the block that calls it.
constexpr llvm::StringLiteral rejoinMarker = "unpoint.rejoin";

} // namespace unpoint::ir
