#include "shader/barriers/common_work.h"

#include "shader/walk.h"

namespace unpoint::shader {
namespace {

class Finder {
public:
  Finder(const Module &module, FunctionId id, const Uniformity &uniformity)
      : module(module), function(module.functions[id]), uniformity(uniformity), facts(uniformity.at(id)),
        isCommon(function.values.size()) {}

  std::vector<bool> run() {
    findSeeds(function.body, false);
    while (!pending.empty()) {
      const ValueId id = pending.back();
      pending.pop_back();
      markNeedsOf(id);
    }
    return std::move(isCommon);
  }

private:
  void findSeeds(BlockId block, bool loopSynchronizes) {
    for (const ValueId id : function.blocks[block].instructions) {
      const Instruction &instruction = function.values[id];
      const bool passesBarriers = instruction.op == Op::Return || (isJump(instruction.op) && loopSynchronizes);
      if (facts[id].synchronizes || (passesBarriers && !facts[id].departures.any())) mark(id);
      if (instruction.op == Op::Store) stores[instruction.variable].push_back(id);
      for (const BlockId nested : instruction.blocks)
        findSeeds(nested, instruction.op == Op::Loop ? facts[id].synchronizes : loopSynchronizes);
    }
  }

  void mark(ValueId id) {
    if (!id || isCommon[id.index] || standsInNoBlock(function.values[id].op)) return;
    isCommon[id.index] = true;
    pending.push_back(id);
  }

  void markNeedsOf(ValueId id) {
    const Instruction &instruction = function.values[id];
    mark(facts.extents.parentOf(id));
    if (instruction.op == Op::Return) return;
    for (size_t position = 0; position < instruction.operands.size(); ++position) {
      const bool calleeExpectsAny =
          instruction.callee &&
          uniformity.at(instruction.callee)[module.functions[instruction.callee].parameters[position]].varies;
      if (!calleeExpectsAny && !facts[instruction.operands[position]].varies) mark(instruction.operands[position]);
    }
    if (instruction.op == Op::Load)
      for (const ValueId store : std::exchange(stores[instruction.variable], {})) mark(store);
  }

  const Module &module;
  const Function &function;
  const Uniformity &uniformity;
  const FunctionFacts &facts;
  std::vector<bool> isCommon;
  std::vector<ValueId> pending;
  std::map<VariableId, std::vector<ValueId>> stores; ///< those not yet marked
};

} // namespace

std::vector<bool> findCommonWork(const Module &module, FunctionId id, const Uniformity &uniformity) {
  return Finder(module, id, uniformity).run();
}

} // namespace unpoint::shader
