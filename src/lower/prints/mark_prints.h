#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// Gives each call of `printf` and `fprintf` a fixed signature, which keeps the types of its arguments in view.
/// Must come before variadic calls are expanded, and after `invoke`s have become calls.
void markPrints(llvm::Module &module);

/// Starts the name of what a marked call calls. Its first argument is the format.
inline constexpr llvm::StringLiteral printMarkerPrefix = "unpoint.print.";
/// The attribute of a marked call that gives 0, or -1 if the buffer is full, rather than the number of characters.
inline constexpr llvm::StringLiteral returnsStatusMark = "returns-status";

} // namespace unpoint::lower
