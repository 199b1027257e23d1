// The parameters of a kernel that the device fills, such as `[[thread_position_in_grid]]`.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace unpoint::front::air {

struct BuiltIn {
  llvm::StringLiteral kind;   ///< the attribute's name
  llvm::StringLiteral symbol; ///< the C function that gives it
  bool hasDimensions = false; ///< that function takes one
};

/// Null unless there is such a built-in, and it can have this type.
const BuiltIn *findBuiltIn(llvm::StringRef kind, const llvm::Type &type);

/// A vector gets the leading dimensions, and a narrow integer the low bits.
llvm::Value *readBuiltIn(llvm::IRBuilderBase &builder, const BuiltIn &builtIn, llvm::Type *type);

} // namespace unpoint::front::air
