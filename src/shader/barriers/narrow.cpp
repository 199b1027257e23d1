#include "shader/barriers/narrow.h"

#include "shader/walk.h"

#include <algorithm>
#include <set>
#include <utility>

namespace unpoint::shader {
namespace {

class Narrower {
public:
  explicit Narrower(Module &module) : module(module) {}

  /// Callees must come first.
  void run(FunctionId id, bool isEntry) {
    Function &function = module.functions[id];
    if (holdsAccess(function, function.body)) accessing.insert(id);
    narrow(function, function.body, !isEntry);
  }

private:
  bool accesses(const Instruction &instruction) const {
    return instruction.op == Op::Fence || (instruction.op == Op::Call && accessing.contains(instruction.callee)) ||
           (instruction.variable && module.variables[instruction.variable].coherent);
  }

  bool holdsAccess(const Function &function, BlockId block) const {
    bool holds = false;
    forEachInstruction(function, block, [&](ValueId id) { holds |= accesses(function.values[id]); });
    return holds;
  }

  /// `isPending` says whether an access may have come since the last barrier. Returns the same for the block's end.
  bool narrow(Function &function, BlockId block, bool isPending) {
    for (const ValueId id : function.blocks[block].instructions) {
      Instruction &instruction = function.values[id];
      if (instruction.op == Op::Barrier) {
        if (!std::exchange(isPending, false)) instruction.op = Op::WorkgroupBarrier;
      } else if (instruction.op == Op::Loop) {
        // A jump may come from anywhere in it.
        isPending = isPending || holdsAccess(function, instruction.blocks[0]);
        narrow(function, instruction.blocks[0], isPending);
      } else if (!instruction.blocks.empty()) {
        const bool wasPending = std::exchange(isPending, false);
        for (const BlockId arm : instruction.blocks) isPending |= narrow(function, arm, wasPending);
      } else {
        isPending |= accesses(instruction);
      }
    }
    return isPending;
  }

  Module &module;
  std::set<FunctionId> accessing;
};

} // namespace

void narrowBarriers(Module &module, Entry &entry) {
  const auto isCoherent = [&](VariableId id) { return module.variables[id].coherent; };
  if (std::ranges::none_of(reachableGlobals(module, entry.function), isCoherent)) return;
  Narrower narrower(module);
  for (const FunctionId id : reachableFunctions(module, entry.function)) narrower.run(id, id == entry.function);
}

} // namespace unpoint::shader
