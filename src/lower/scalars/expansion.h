#pragma once

#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace unpoint::lower {

/// How the names of the routines in guest/arithmetic start.
constexpr llvm::StringLiteral routinePrefix = "__unpoint_soft_";

/// What is needed to write one instruction in terms of simpler ones.
struct Expansion {
  llvm::IRBuilderBase &builder; ///< stands before the instruction
  const Context &context;
  std::map<unsigned, llvm::Function *> dividers; ///< the routine for each width, once it is built
};

/// The value that replaces an instruction, or the members of a struct. Empty if the instruction stays.
using Replacement = llvm::SmallVector<llvm::Value *, 2>;

/// Leaves of integer instructions only `switch` on 32 bits, and what `splitIntegers` accepts.
/// A `switch` is changed in place and given back.
Replacement expandInteger(llvm::Instruction &instruction, Expansion &expansion);

/// For a division or remainder that is wider than a word.
llvm::Value *expandDivision(llvm::BinaryOperator &division, Expansion &expansion);

/// Leaves of floating-point instructions only those that the device has and can be trusted with, moves and bit casts,
/// and calls of the routines in guest/arithmetic.
Replacement expandFloat(llvm::Instruction &instruction, Expansion &expansion);

} // namespace unpoint::lower
