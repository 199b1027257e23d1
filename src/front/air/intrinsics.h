// The `air.*` functions, as tables. Each family has a file of its own, and intrinsics.cpp lists the families.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <span>

namespace unpoint::front::air {

/// One call, or one lane of it. The builder stands before the call, and has its fast-math flags.
struct Site {
  llvm::IRBuilderBase &builder;
  llvm::StringRef stem;
  llvm::ArrayRef<llvm::StringRef> suffixes; ///< the name's types and signs: `s` and `i32` in `air.min.s.i32`
  bool isFast = false;                      ///< the stem came after `fast_`
  llvm::Type *type = nullptr;               ///< of the result
  llvm::SmallVector<llvm::Value *> operands;

  llvm::Value *operator[](size_t index) const { return operands[index]; }
  bool isSigned() const { return !suffixes.empty() && suffixes.front() == "s"; }
  /// What to return for a call that has no result.
  llvm::Value *done() const { return builder.getTrue(); }
};

enum class Lanes : uint8_t {
  Each,  ///< a call on vectors is expanded lane by lane, and its scalar operands go to every lane
  Whole, ///< the expansion sees the call's own types
};

struct Expansion {
  /// The name without `air.`, `fast_` and the suffixes. Rows may share one, if their signatures differ.
  llvm::StringLiteral stem;
  /// A letter for the result, a colon, and a letter for each operand; a final `*` allows more.
  ///
  ///   f, i, t   a float, an integer, or either: the same type wherever the letter recurs
  ///   F, I, T   the same, or a vector of such
  ///   n, x      any integer, any integer or float
  ///   p, v, ?   a pointer, void, anything
  llvm::StringLiteral signature;
  /// Builds the result. Returns null, having built nothing that matters, for a form that it does not know.
  llvm::Value *(*expand)(Site &site);
  Lanes lanes = Lanes::Each;
};

using Family = std::span<const Expansion>;

Family floatIntrinsics();
Family integerIntrinsics();
Family conversionIntrinsics();
Family memoryIntrinsics();
Family simdIntrinsics();
Family matrixIntrinsics();
Family fragmentIntrinsics();

/// Replaces every call of an `air.*` function by its expansion, or by a marker that says why there is none.
void expandIntrinsics(llvm::Module &module);

/// Calls a C function of the guest's headers or libraries.
llvm::CallInst *callSymbol(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments = {});

/// A vector of what `lane` gives for each index, or for a scalar type what it gives for 0. Null if any of them is.
llvm::Value *buildLanes(llvm::IRBuilderBase &builder, llvm::Type *type,
                        llvm::function_ref<llvm::Value *(unsigned)> lane);

} // namespace unpoint::front::air
