#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// How a compiler counts the levels of nested statements, and how many it allows.
struct NestingRule {
  uint32_t ofIf, ofLoop, ofSwitch;
  uint32_t deepest;
  /// It moves what follows a conditional jump into the branch's other arm.
  bool nestsAfterJumps = false;
  /// Where it inlines calls, the levels of each function so far.
  const std::map<FunctionId, uint32_t> *ofCalls = nullptr;
};

/// WGSL allows statements 127 deep, and Dawn counts two for each `if` or loop and three for a `switch`.
/// The compilers of the other languages allow more.
constexpr NestingRule nestingInText = {.ofIf = 2, .ofLoop = 2, .ofSwitch = 3, .deepest = 120};

struct Nesting {
  uint32_t deepest = 0;
  std::vector<uint32_t> heights; ///< the levels that each instruction adds
  std::vector<uint32_t> depths;  ///< the levels around each
};
Nesting measureNesting(const Function &function, const NestingRule &rule);

/// Turns branches that nest too deeply into a flat run of `if`s, each guarded by a flag.
///
/// Guarantees: the function nests no deeper than the rule allows, unless its loops, calls and jumps alone do.
void limitNesting(Module &module, Function &function, const NestingRule &rule);

} // namespace unpoint::shader
