// Finds what all invocations of a workgroup agree on, given that inactive ones will walk along (see barriers.h).
//
// At each place, the analysis knows the nearest place ahead where an inactive invocation may become active again: the
// end of a branch's arm, of a loop's iteration, of the loop, or of the function. Inactive invocations can join in a
// store or a jump whose effect ends before that place. So a loop's counter and exit stay uniform after an early return.
//
// For WGSL, where every invocation is active, it is at least as strict as the analysis in the specification. Unlike
// that one, it gives a local one answer for its whole function; the structurer gives each phi a local of its own.
//
// For the other targets it also uses that the program has no races. If only the workgroup's barriers order anything,
// all who read one place in a buffer between two barriers get one value, since a write to it there would race with a
// read.
#pragma once

#include "core/target.h"
#include "shader/extents.h"

#include <set>

namespace unpoint::shader {

/// The kinds of jump that only some invocations take.
struct Departures {
  bool breaks = false;
  bool continues = false;
  bool returns = false;

  bool any() const { return breaks || continues || returns; }
  Departures operator|(const Departures &other) const {
    return {breaks || other.breaks, continues || other.continues, returns || other.returns};
  }
  bool operator==(const Departures &) const = default;
};

struct InstructionFacts {
  bool varies = false;       ///< its value may differ between invocations, or only active ones may compute it
  bool isMasked = false;     ///< some invocations may be inactive here
  bool synchronizes = false; ///< it is, holds or calls a barrier
  Departures departures;     ///< those that it is or holds; of a loop inside it, only the returns
};

struct FunctionFacts {
  explicit FunctionFacts(const Function &function) : extents(function), instructions(function.values.size()) {}

  const InstructionFacts &operator[](ValueId id) const { return instructions[id.index]; }
  InstructionFacts &operator[](ValueId id) { return instructions[id.index]; }

  Extents extents;
  std::vector<InstructionFacts> instructions;
  std::set<VariableId> varyingLocals;
  bool synchronizes = false;
  bool isCalledMasked = false; ///< it synchronizes, and inactive invocations may call it
  bool hasMaskedBarrier = false;
  bool resultVaries = false;
};

using Uniformity = std::map<FunctionId, FunctionFacts>;

/// The facts of each function that the entry point reaches; empty if it has no barrier.
Uniformity analyzeUniformity(const Module &module, const Entry &entry, const TargetDescription &target);

} // namespace unpoint::shader
