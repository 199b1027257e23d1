// The derivatives of arithmetic on floats and of the maths functions, as one table.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower::autodiff {

/// How fast a result changes with one operand.
struct Slope {
  llvm::Value *operand = nullptr;
  llvm::Value *factor = nullptr;    ///< none for 1
  llvm::Value *condition = nullptr; ///< elsewhere the slope is 0. The conditions of one result exclude each other
};

struct Rule;

/// None if the instruction is no arithmetic on floats, or if its derivative is not known.
const Rule *ruleFor(const llvm::Instruction &instruction);
/// The operands that the result changes with smoothly. A function that only jumps, such as `floor`, has none.
llvm::SmallVector<llvm::Value *, 3> smoothOperands(const Rule &rule, llvm::Instruction &instruction);
/// Whether a slope can be infinite, or no number, although the operands are finite.
bool isSingular(const Rule &rule);
/// One for each smooth operand. The builder must stand after the instruction.
llvm::SmallVector<Slope, 3> buildSlopes(const Rule &rule, llvm::Instruction &instruction, llvm::IRBuilderBase &builder);

} // namespace unpoint::lower::autodiff
