#include "shader/dead_code.h"

#include "core/stages.h"
#include "shader/walk.h"

#include <set>

namespace unpoint::shader {
namespace {

/// Marks all that an effect depends on, and sweeps away the rest.
class Sweeper {
public:
  Sweeper(Module &module, Function &function)
      : module(module), function(function), parents(function.values.size()), live(function.values.size()) {}

  void run() {
    findEffects(function.body, {});
    while (!pending.empty()) {
      const ValueId id = pending.back();
      pending.pop_back();
      markNeedsOf(id);
    }
    forEachBlock(function, function.body, [&](BlockId block) {
      std::erase_if(function.blocks[block].instructions, [&](ValueId id) { return !live[id.index]; });
    });
    std::erase_if(function.locals, [&](VariableId id) { return !liveVariables.contains(id); });
  }

private:
  void findEffects(BlockId block, ValueId parent) {
    for (const ValueId id : function.blocks[block].instructions) {
      const Instruction &instruction = function.values[id];
      parents[id.index] = parent;
      if (instruction.op == Op::Store && module.variables[instruction.variable].space == Space::Function)
        stores[instruction.variable].push_back(id);
      else if (infoOf(instruction.op).effect > Effect::Reads && !derives(instruction.op) && instruction.op != Op::If &&
               instruction.op != Op::Switch)
        mark(id);
      for (const BlockId nested : instruction.blocks) findEffects(nested, id);
    }
  }

  void mark(ValueId id) {
    if (!id || live[id.index]) return;
    live[id.index] = true;
    pending.push_back(id);
  }

  void markNeedsOf(ValueId id) {
    const Instruction &instruction = function.values[id];
    mark(parents[id.index]);
    for (const ValueId operand : instruction.operands) mark(operand);
    if (instruction.op == Op::Load && liveVariables.insert(instruction.variable).second)
      for (const ValueId store : stores[instruction.variable]) mark(store);
  }

  Module &module;
  Function &function;
  std::vector<ValueId> parents; ///< the branch or loop around each instruction
  std::vector<bool> live;
  std::vector<ValueId> pending;
  std::map<VariableId, std::vector<ValueId>> stores;
  std::set<VariableId> liveVariables;
};

} // namespace

void removeDeadCode(Module &module, Function &function) { Sweeper(module, function).run(); }

} // namespace unpoint::shader
