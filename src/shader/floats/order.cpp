#include "shader/floats/bits.h"
#include "shader/floats/floats.h"
#include "shader/rewrite.h"

namespace unpoint::shader {
namespace {

bool makesFloat(Op op) { return op == Op::UToF || op == Op::SToF; }
bool makesInteger(Op op) { return op == Op::FToU || op == Op::FToS; }

/// For each value, whether anything but the end of its way uses it.
std::vector<bool> findComputedWith(const Module &module, const Function &function) {
  std::vector<bool> used(function.values.size());
  forEachInstruction(function, [&](ValueId id) {
    const Instruction &user = function.values[id];
    const bool isFinal = user.op == Op::Output || user.op == Op::Conceal || user.op == Op::Bitcast ||
                         (user.op == Op::Store && module.variables[user.variable].space == Space::Storage);
    for (const ValueId operand : user.operands) used[operand.index] = used[operand.index] || !isFinal;
  });
  return used;
}

} // namespace

void keepOrder(Module &module, Entry &entry, const TargetDescription &target) {
  for (const FunctionId functionId : reachableFunctions(module, entry.function)) {
    Function &function = module.functions[functionId];
    const std::vector<bool> isComputedWith = findComputedWith(module, function);
    rewrite(module, function, [&](Builder &builder, ValueId id) {
      Instruction &instruction = function.values[id];
      if (makesFloat(instruction.op) || makesInteger(instruction.op)) {
        // There and back rounds, and loses the sign of a zero.
        const Op earlier = function.values[instruction.operands[0]].op;
        if (makesFloat(earlier) || makesInteger(earlier))
          instruction.operands[0] = conceal(builder, instruction.operands[0]);
        return;
      }
      const bool mayBeReordered = instruction.precise || (instruction.op == Op::Sqrt && instruction.strict);
      if (target.canForbidReordering || !mayBeReordered || !isComputedWith[id.index]) return;
      conceal(builder, addCopy(builder, instruction));
      becomeLast(instruction, builder);
    });
  }
}

} // namespace unpoint::shader
