#include "back/text/nesting.h"

#include "shader/arms.h"
#include "shader/scopes.h"
#include "shader/walk.h"

#include <algorithm>

namespace unpoint::back::text {
namespace {

constexpr uint32_t levelsOf(Op op) { return op == Op::Switch ? 3 : 2; }

/// Notes how many levels each instruction adds, and returns the most in the block.
uint32_t measure(const Function &function, BlockId block, std::vector<uint32_t> &heights) {
  uint32_t tallest = 0;
  for (const ValueId id : function.blocks[block].instructions) {
    const Instruction &instruction = function.values[id];
    for (const BlockId nested : instruction.blocks)
      heights[id.index] = std::max(heights[id.index], levelsOf(instruction.op) + measure(function, nested, heights));
    tallest = std::max(tallest, heights[id.index]);
  }
  return tallest;
}

class Flattener {
public:
  Flattener(Module &module, Function &function, std::vector<uint32_t> heights)
      : module(module), function(function), heights(std::move(heights)), boolean(module.scalarType(Scalar::Bool)) {}

  void flatten(BlockId block, uint32_t depth) { append({module, function, block}, depth, block, {}); }

private:
  /// Moves the instructions of `source` to the end of `out`, where they run only if the flag `guard`, if any, is set.
  void append(Builder out, uint32_t depth, BlockId source, VariableId guard) {
    const uint32_t runDepth = depth + (guard ? levelsOf(Op::If) : 0);
    Builder run = out.at(out.newBlock());
    for (const ValueId id : std::exchange(function.blocks[source].instructions, {})) {
      const Instruction &instruction = function.values[id];
      const bool fits = instruction.blocks.empty() || runDepth + heights[id.index] <= deepestNesting;
      if (fits || instruction.op == Op::Loop) {
        function.blocks[run.block].instructions.push_back(id);
        if (!fits) flatten(instruction.blocks[0], runDepth + levelsOf(Op::Loop));
        continue;
      }
      std::vector<VariableId> flags;
      for (const ValueId taken : armConditions(run, instruction)) {
        flags.push_back(out.newLocal("taken", boolean));
        if (guard) out.store(flags.back(), out.boolean(false));
        run.store(flags.back(), taken);
      }
      closeRun(out, std::exchange(run.block, out.newBlock()), guard);
      for (size_t arm = 0; arm < flags.size(); ++arm) append(out, depth, instruction.blocks[arm], flags[arm]);
    }
    closeRun(out, run.block, guard);
  }

  void closeRun(Builder &out, BlockId run, VariableId guard) {
    const std::vector<ValueId> &instructions = function.blocks[run].instructions;
    if (!guard)
      std::ranges::copy(instructions, std::back_inserter(function.blocks[out.block].instructions));
    else if (!instructions.empty())
      out.add({.op = Op::If, .operands = {out.load(guard)}, .blocks = {run, out.newBlock()}});
  }

  Module &module;
  Function &function;
  std::vector<uint32_t> heights;
  TypeId boolean;
};

} // namespace

uint32_t nestingOf(const Function &function) {
  std::vector<uint32_t> heights(function.values.size());
  return measure(function, function.body, heights);
}

void limitNesting(Module &module, Function &function) {
  std::vector<uint32_t> heights(function.values.size());
  if (measure(function, function.body, heights) <= deepestNesting) return;
  Flattener(module, function, std::move(heights)).flatten(function.body, 0);
  spillEscapingValues(module, function);
}

} // namespace unpoint::back::text
