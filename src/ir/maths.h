// The maths functions that every front end shares. They stay calls until after optimization, when link-maths chooses
// between the library and the device's own instructions.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace unpoint::ir {

struct MathsFunction {
  llvm::StringRef name; ///< as in OpenCL C, and in C without the suffix for its type
  llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
  bool approximates = true; ///< else its result is defined exactly
};

/// What a declaration stands for: an intrinsic, a function of <math.h>, or a call that `deferOpenClMaths` left.
const MathsFunction *mathsFunctionOf(const llvm::Function &function);

/// Calls the function with this name, on scalars or vectors of any type of float.
llvm::CallInst *callMaths(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> arguments);

/// Turns the calls of OpenCL's approximating built-ins into such calls, so that they are not linked with the others.
/// Where a call of a geometric function allows approximation, it gets the `fast_` form.
/// `forDerivatives` adds the exact ones that the library computes from a float's bits.
void deferOpenClMaths(llvm::Module &module, bool forDerivatives);

/// Whether `callMaths` or `deferOpenClMaths` declared it, for lack of an intrinsic.
bool isDeferredMaths(const llvm::Function &function);

} // namespace unpoint::ir
