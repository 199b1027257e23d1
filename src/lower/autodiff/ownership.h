// Proofs that accesses never meet. Each reads an address as a number with mixed digits, such as `(i * n + j) * 4 + c`,
// in which no digit can carry into the next.
#pragma once

#include "lower/autodiff/spread.h"

namespace unpoint::lower::autodiff {

/// Whether no two invocations reach the same byte of a buffer, or of their group's memory, through these accesses.
/// A kernel that asks for no id along an axis is taken to be dispatched with one invocation along it.
bool isOwnedByOne(const Kernel &kernel, const Spreads &spreads, const Region &region,
                  llvm::ArrayRef<const Touch *> touches);

/// Whether the branches before it let at most one invocation of a group reach the instruction.
bool isRunByOne(const Kernel &kernel, llvm::Instruction &instruction);

/// Whether one invocation reaches other bytes in each turn of the loops around this access.
bool movesOnEachTurn(const Kernel &kernel, const Touch &touch);

} // namespace unpoint::lower::autodiff
