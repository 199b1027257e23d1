#pragma once

#include <llvm/IR/Value.h>

namespace unpoint::ir {

inline constexpr llvm::StringLiteral unwindingPrefix = "__unpoint_unwinding_";
/// After that prefix, it names a word that is set when an invocation ends without its destructors, as by `_Exit`.
inline constexpr llvm::StringLiteral quickExitWord = "quickly";

inline bool isErrno(const llvm::Value &variable) { return variable.getName().starts_with("__unpoint_errno"); }

/// Whether a variable only serves an exception or a jump that is under way, or is `errno`, whose value at the start of
/// a thread is unspecified. Neither is part of what an initializer reads or sets.
inline bool carriesErrors(const llvm::Value &variable) {
  return variable.getName().starts_with(unwindingPrefix) || isErrno(variable);
}

} // namespace unpoint::ir
