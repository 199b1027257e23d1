#pragma once

#include <llvm/ADT/StringRef.h>

namespace unpoint::lower {

/// The attribute of a static that starts with whatever another launch left in it, as a buffer does.
inline constexpr llvm::StringLiteral persistentMark = "unpoint-persistent";

} // namespace unpoint::lower
