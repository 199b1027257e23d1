#pragma once

#include "lower/autodiff/accesses.h"
#include "lower/autodiff/bit_moves.h"

namespace unpoint::lower::autodiff {

/// Whether the bits of an integer may come from a load that `isWanted`, by way of memory and of moves that `follows`.
bool comesFromLoad(llvm::Value &value, const Accesses &accesses, llvm::function_ref<bool(const BitMove &)> follows,
                   llvm::function_ref<bool(const Touch &)> isWanted);

} // namespace unpoint::lower::autodiff
