#pragma once

#include "shader/builder.h"

namespace unpoint::shader {

/// Votes among the invocations of one entry point's workgroup, through workgroup memory.
class Ballot {
public:
  Ballot(Module &module, const Entry &entry) : module(module), entry(entry) {}

  /// Whether `vote` is true in any invocation. All must be here, and the answer is provably uniform.
  ValueId any(Builder &builder, ValueId vote);

  /// The same with one barrier, for a place that is passed at most once. WGSL cannot prove this answer uniform.
  ValueId anyOnce(Builder &builder, ValueId vote);

  /// If there has been a vote, makes the entry point start by emptying the boxes. Call it last.
  void finish();

private:
  /// Adds a branch that only one invocation takes, and gives a builder for it.
  Builder inFirstInvocation(Builder &builder) const;

  Module &module;
  const Entry &entry;
  std::vector<VariableId> boxes; ///< all that must start as zero
  VariableId box;                ///< atomic; zero between votes
  VariableId verdict;            ///< plain, since not every WGSL compiler allows a uniform load of an atomic
};

/// Adds an `if` without an `else`, and gives a builder for its arm.
Builder addIf(Builder &builder, ValueId condition);

} // namespace unpoint::shader
