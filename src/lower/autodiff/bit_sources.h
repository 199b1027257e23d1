#pragma once

#include "lower/autodiff/lanes.h"

namespace unpoint::lower::autodiff {

/// Whether some `bits` of an integer may come from a load that `isWanted`, where they are in no known float. They may
/// pass through memory. `how` is `&BitMove::kept` for bits that are only moved, or `&BitMove::used`.
bool comesFromLoad(llvm::Value &value, const llvm::APInt &bits, llvm::APInt BitMove::*how, const Kernel &kernel,
                   const Lanes &lanes, llvm::function_ref<bool(const Touch &)> isWanted);

} // namespace unpoint::lower::autodiff
