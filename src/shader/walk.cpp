#include "shader/walk.h"

#include <algorithm>
#include <set>

namespace unpoint::shader {

size_t pathLength(const Instruction &instruction) {
  if (infoOf(instruction.op).shape == Shape::Texture) return 0;
  const size_t values = instruction.op == Op::AtomicCompareExchange ? 2 : writesVariable(instruction.op) ? 1 : 0;
  return instruction.operands.size() - std::min(values, instruction.operands.size());
}

bool endsInJump(const Function &function, BlockId block) {
  const std::vector<ValueId> &instructions = function.blocks[block].instructions;
  return !instructions.empty() && isJump(function.values[instructions.back()].op);
}

std::vector<uint32_t> countUses(const Function &function) {
  std::vector<uint32_t> uses(function.values.size());
  forEachInstruction(function, [&](ValueId id) {
    for (const ValueId operand : function.values[id].operands) ++uses[operand.index];
  });
  return uses;
}

std::vector<FunctionId> reachableFunctions(const Module &module, FunctionId root) {
  std::set<FunctionId> reached = {root};
  std::vector<FunctionId> pending = {root};
  while (!pending.empty()) {
    const FunctionId caller = pending.back();
    pending.pop_back();
    if (caller.index == 0) continue; // nothing comes before it, and often it is the whole shader
    const Function &function = module.functions[caller];
    forEachInstruction(function, [&](ValueId id) {
      const Instruction &instruction = function.values[id];
      if (instruction.op == Op::Call && reached.insert(instruction.callee).second)
        pending.push_back(instruction.callee);
    });
  }
  return {reached.begin(), reached.end()};
}

std::vector<VariableId> reachableGlobals(const Module &module, FunctionId root) {
  std::set<VariableId> reached;
  for (const FunctionId functionId : reachableFunctions(module, root)) {
    const Function &function = module.functions[functionId];
    forEachInstruction(function, [&](ValueId id) {
      const VariableId variable = function.values[id].variable;
      if (variable && module.variables[variable].space != Space::Function) reached.insert(variable);
      if (const VariableId sampler = function.values[id].sampler) reached.insert(sampler);
    });
  }
  return {reached.begin(), reached.end()};
}

} // namespace unpoint::shader
