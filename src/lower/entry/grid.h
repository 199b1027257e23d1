// Where an invocation stands in the dispatch. A device runs only whole workgroups, with ids from zero; an exact grid
// and a global offset come from the parameter block.
#pragma once

#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// Builds the ids and sizes that a kernel sees. An axis is 0, 1 or 2.
class Grid {
public:
  Grid(llvm::IRBuilderBase &builder, Context &context) : builder(builder), context(context) {}

  llvm::Value *globalId(uint32_t axis);
  llvm::Value *globalOffset(uint32_t axis);
  llvm::Value *globalSize(uint32_t axis);
  /// How many the launch names. If the host does not say, up to the last that has more than one invocation.
  llvm::Value *dimensions();
  llvm::Value *groupId(uint32_t axis);
  llvm::Value *groupCount(uint32_t axis);
  llvm::Value *localId(uint32_t axis);
  /// Less than the full size in the last workgroup of an exact grid.
  llvm::Value *groupSize(uint32_t axis);
  llvm::Value *fullGroupSize(uint32_t axis);
  llvm::Value *localIndex();
  /// Whether the device runs this invocation only to fill up a workgroup.
  llvm::Value *isSurplus();

private:
  bool mayBePartial(uint32_t axis) const;
  /// Whether a partial workgroup is made of the device's first invocations, rather than of a corner of its box. That
  /// costs divisions, but leaves no gaps in subgroups.
  bool isPacked() const;
  llvm::Value *deviceLocalId(uint32_t axis);
  llvm::Value *fromHost(ImplicitParameter::Role role, uint32_t axis);

  llvm::IRBuilderBase &builder;
  Context &context;
};

/// With an exact grid, makes the invocations beyond it return before they do anything. Like any that have returned,
/// they hold up no barrier. Needs an entry point whose arguments are bound.
PassFunction skipSurplusInvocations;

} // namespace unpoint::lower
