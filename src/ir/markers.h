// Calls that stand for what happens later: an error that may yet turn out to be dead, or a trap.
#pragma once

#include "unpoint/interface.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::ir {

struct Unsupported {
  std::string reason; ///< what cannot be compiled
  std::string advice; ///< what to do about it; may be empty
};

/// Leaves an error that is reported if an entry point still reaches it after clean-up.
/// Returns a value of `type` to carry on with.
llvm::Value *markUnsupported(llvm::IRBuilderBase &builder, const Unsupported &error, llvm::Type *type = nullptr);
/// Puts such an error in the place of an instruction that is no terminator.
void replaceWithUnsupported(llvm::Instruction &instruction, const Unsupported &error);
std::optional<Unsupported> unsupportedAt(const llvm::Instruction &instruction);

/// The message of a trap that is no fault, and is never recorded: it only discards the fragment and ends its
/// invocation.
constexpr llvm::StringLiteral silentStop = "{terminate}";

/// Stops the invocation. The call does not return. `message` is as for `TrapSite`, with one i64 for each placeholder.
llvm::CallInst *markTrap(llvm::IRBuilderBase &builder, llvm::StringRef message,
                         llvm::ArrayRef<llvm::Value *> values = {});
/// The same in a block of its own, which the condition leads to. The builder stays before the code that follows.
void markTrapIf(llvm::IRBuilderBase &builder, llvm::Value *condition, llvm::StringRef message,
                llvm::ArrayRef<llvm::Value *> values = {});
std::optional<std::string> trapMessageAt(const llvm::Instruction &instruction);
/// Makes any text into a trap message without placeholders.
std::string escapeTrapMessage(llvm::StringRef text);

bool isMarker(const llvm::Function &function);

} // namespace unpoint::ir
