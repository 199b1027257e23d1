// Derivatives are taken by memory. So a value or a texture that has a shadow gets a *stand-in*: memory with the layout
// of that shadow, which the kernel seems to read until the last derivative has been taken.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// The first of the argument's shadows.
std::optional<uint32_t> shadowOf(uint32_t argument, const Signature &signature);

/// Declares it on first use. Needs a value or a texture that has a shadow.
llvm::GlobalVariable *standInFor(uint32_t argument, llvm::Module &module, const Context &context);

/// The argument, if the variable is a stand-in.
std::optional<uint32_t> argumentOfStandIn(const llvm::GlobalVariable &variable);

/// Needs every derivative taken. Guarantees that no stand-in is left, and values come from the parameter block.
PassFunction removeStandIns;

} // namespace unpoint::lower
