#pragma once

#include "core/operations.h"
#include "lower/autodiff/accesses.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower::autodiff {

/// Workgroups that differ only along axes on which the kernel asks for no id do exactly the same. In reverse mode the
/// first of them runs the sweep for all: it counts each store once, and each atomic sum once for every replica. So
/// what an invocation has to itself in a narrow dispatch, it also has in a wide one.
class Replicas {
public:
  Replicas(const Order &order, const Accesses &accesses);

  bool lieAlong(unsigned axis) const { return llvm::is_contained(axes, axis); }

  /// Whether the later ones need not run at all, since what the kernel does, it may as well do once.
  bool areRedundant() const { return isIdempotent; }
  /// Has each group but the first of its kind return before this instruction. This adds blocks.
  void stopLaterOnes(llvm::Instruction &before) const;
  /// How many groups there are of each kind, as a float of this type; nothing if there can be no replicas.
  llvm::Value *count(llvm::Type *type, llvm::IRBuilderBase &builder) const;

private:
  llvm::SmallVector<unsigned, 3> axes;
  bool isIdempotent;
};

/// The axis of a call that gives one of these built-in inputs.
std::optional<uint64_t> axisOf(const llvm::Value &value, std::initializer_list<Op> inputs);

/// Calls a built-in input.
llvm::Value *inputAlong(unsigned axis, Op input, llvm::IRBuilderBase &builder);

} // namespace unpoint::lower::autodiff
