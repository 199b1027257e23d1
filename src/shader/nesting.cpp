#include "shader/nesting.h"

#include "shader/arms.h"
#include "shader/lifetimes.h"
#include "shader/scopes.h"
#include "shader/walk.h"

#include <algorithm>

namespace unpoint::shader {
namespace {

class Surveyor {
public:
  Surveyor(const Function &function, const NestingRule &rule)
      : function(function), rule(rule),
        nesting{0, std::vector<uint32_t>(function.values.size()), std::vector<uint32_t>(function.values.size())} {}

  Nesting run() {
    nesting.deepest = measure(function.body, 0).height;
    return std::move(nesting);
  }

private:
  struct Extent {
    uint32_t height = 0;
    bool leavesIteration = false, returns = false;
  };

  Extent measure(BlockId block, uint32_t depth) {
    Extent whole;
    uint32_t jumps = 0;
    for (const ValueId id : function.blocks[block].instructions) {
      const Instruction &instruction = function.values[id];
      const Op op = instruction.op;
      Extent own{op == Op::Call && rule.ofCalls ? rule.ofCalls->at(instruction.callee) : 0,
                 op == Op::Break || op == Op::Continue, op == Op::Return};
      const uint32_t levels = op == Op::If ? rule.ofIf : op == Op::Loop ? rule.ofLoop : rule.ofSwitch;
      for (const BlockId nested : instruction.blocks) {
        const Extent inner = measure(nested, depth + jumps + levels);
        own = {std::max(own.height, levels + inner.height),
               own.leavesIteration || (inner.leavesIteration && op != Op::Loop), own.returns || inner.returns};
      }
      nesting.heights[id.index] = own.height;
      nesting.depths[id.index] = depth + jumps;
      whole = {std::max(whole.height, jumps + own.height), whole.leavesIteration || own.leavesIteration,
               whole.returns || own.returns};
      jumps += rule.nestsAfterJumps && (own.leavesIteration || own.returns);
    }
    return whole;
  }

  const Function &function;
  const NestingRule &rule;
  Nesting nesting;
};

class Flattener {
public:
  Flattener(Module &module, Function &function, const NestingRule &rule, std::vector<uint32_t> heights)
      : module(module), function(function), rule(rule), heights(std::move(heights)),
        boolean(module.scalarType(Scalar::Bool)) {}

  void flatten(BlockId block, uint32_t depth) { append({module, function, block}, depth, block, {}); }

private:
  /// Moves the instructions of `source` to the end of `out`, where they run only if the flag `guard`, if any, is set.
  void append(Builder out, uint32_t depth, BlockId source, VariableId guard) {
    const uint32_t runDepth = depth + (guard ? rule.ofIf : 0);
    Builder run = out.at(out.newBlock());
    for (const ValueId id : std::exchange(function.blocks[source].instructions, {})) {
      const Instruction &instruction = function.values[id];
      const bool fits = instruction.blocks.empty() || runDepth + heights[id.index] <= rule.deepest;
      if (fits || instruction.op == Op::Loop) {
        function.blocks[run.block].instructions.push_back(id);
        if (!fits) flatten(instruction.blocks[0], runDepth + rule.ofLoop);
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
  const NestingRule &rule;
  std::vector<uint32_t> heights;
  TypeId boolean;
};

} // namespace

Nesting measureNesting(const Function &function, const NestingRule &rule) { return Surveyor(function, rule).run(); }

void limitNesting(Module &module, Function &function, const NestingRule &rule) {
  Nesting nesting = measureNesting(function, rule);
  if (nesting.deepest <= rule.deepest) return;
  Flattener(module, function, rule, std::move(nesting.heights)).flatten(function.body, 0);
  const std::vector<VariableId> homes = spillEscapingValues(module, function);
  if (needsLifetimes(function.values.size())) endLifetimesInLoops(module, function, homes);
}

} // namespace unpoint::shader
