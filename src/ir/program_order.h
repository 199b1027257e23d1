// The order of one invocation's instructions, through direct calls, and what its atomics make of it for others.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/AtomicOrdering.h>

namespace unpoint::ir {

using InstructionSet = llvm::DenseSet<llvm::Instruction *>;

/// The instructions that can run before one of `seeds`.
InstructionSet mayRunBefore(std::vector<llvm::Instruction *> seeds);
/// Those that can run after one, and before `stop`.
InstructionSet mayRunAfter(std::vector<llvm::Instruction *> seeds, const llvm::Instruction *stop = nullptr);

/// That of an atomic access, or of a fence between invocations.
llvm::AtomicOrdering orderingOf(const llvm::Instruction &instruction);

} // namespace unpoint::ir
