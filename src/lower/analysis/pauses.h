// An invocation pauses at a barrier of the workgroup, and where it yields to others in a loop that waits for them.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// The pauses of a module that has only direct calls.
class Pauses {
public:
  explicit Pauses(llvm::Module &module);
  /// Takes other operations for the pauses. `functions` are those and all that may reach one.
  explicit Pauses(llvm::SetVector<llvm::Function *> functions) : functions(std::move(functions)) {}

  bool empty() const { return functions.empty(); }
  /// Whether the function is a pause, or may reach one.
  bool includes(llvm::Function *function) const { return functions.contains(function); }
  /// Whether the instruction calls such a function.
  bool isAt(const llvm::Instruction &instruction) const;

private:
  llvm::SetVector<llvm::Function *> functions;
};

/// Needs no recursion. Guarantees that only the entry point pauses.
void inlinePauses(llvm::Module &module);

} // namespace unpoint::lower
