#include "shader/foresight.h"

#include "shader/typing.h"
#include "shader/walk.h"

#include <algorithm>

namespace unpoint::shader {
namespace {

Foresight ofConstant(Scalar scalar, uint64_t bits) {
  return isFloat(scalar) && isSpecial(scalar, bits) ? Foresight::Any : Foresight::Ordinary;
}

bool weaken(Foresight &known, Foresight other) { return other > known && std::exchange(known, other) != other; }

} // namespace

bool isSpecial(Scalar scalar, uint64_t bits) {
  const uint64_t magnitude = bits << (65 - bitsOf(scalar));
  return magnitude == 0 || ~magnitude >> (64 - exponentBitsOf(scalar)) == 0;
}

Foresights::Foresights(const Module &module, const Entry &entry) : module(module), variables(module.variables.size()) {
  const std::vector<FunctionId> functions = reachableFunctions(module, entry.function);
  for (const FunctionId id : functions) {
    values[id].resize(module.functions[id].values.size());
    results[id] = Foresight::Opaque;
  }
  for (const VariableId id : reachableGlobals(module, entry.function))
    for (const uint64_t bits : module.variables[id].initializer)
      weaken(variables[id.index], ofConstant(scalarOf(module, module.variables[id].type), bits));

  // A fact goes back along a loop or into a callee once in each round. Few programs need many.
  constexpr int mostRounds = 12;
  bool changed = true;
  for (int round = 0; std::exchange(changed, false); ++round) {
    if (round == mostRounds) {
      std::ranges::fill(variables, Foresight::Any);
      for (const FunctionId id : functions)
        for (const ValueId parameter : module.functions[id].parameters) values[id][parameter.index] = Foresight::Any;
    }
    for (const FunctionId id : functions) changed |= visit(id);
  }
}

Foresight Foresights::of(FunctionId function, ValueId value) const {
  const Instruction &instruction = module.functions[function].values[value];
  if (instruction.op == Op::Constant) return ofConstant(module[instruction.type].scalar, instruction.immediate);
  const std::vector<Foresight> &own = values.at(function);
  return value.index < own.size() ? own[value.index] : Foresight::Any;
}

bool Foresights::visit(FunctionId id) {
  const Function &function = module.functions[id];
  std::vector<Foresight> &own = values.at(id);
  bool changed = false;
  forEachInstruction(function, [&](ValueId value) {
    const Instruction &instruction = function.values[value];
    if (instruction.type) own[value.index] = ofResult(id, instruction);
    if (instruction.op == Op::Store)
      changed |= weaken(variables[instruction.variable.index], of(id, instruction.operands.back()));
    if (instruction.op == Op::Return && function.result)
      changed |= weaken(results.at(id), of(id, instruction.operands[0]));
    if (instruction.op != Op::Call) return;
    for (size_t index = 0; index < instruction.operands.size(); ++index) {
      const ValueId parameter = module.functions[instruction.callee].parameters[index];
      changed |= weaken(values.at(instruction.callee)[parameter.index], of(id, instruction.operands[index]));
    }
  });
  return changed;
}

Foresight Foresights::ofResult(FunctionId id, const Instruction &instruction) const {
  const auto isOpaque = [&](ValueId operand) { return of(id, operand) == Foresight::Opaque; };
  const std::span<const ValueId> operands = instruction.operands;
  switch (instruction.op) {
  case Op::Call: return results.at(instruction.callee);
  case Op::Load: {
    const Space space = module.variables[instruction.variable].space;
    const bool isOwn = space == Space::Function || space == Space::Private || space == Space::Constant;
    return isOwn && std::ranges::none_of(operands, isOpaque) ? variables[instruction.variable.index]
                                                             : Foresight::Opaque;
  }
  case Op::Select: return std::max(of(id, operands[1]), of(id, operands[2]));
  case Op::Extract:
  case Op::Construct: {
    Foresight weakest = Foresight::Opaque;
    for (const ValueId part : operands) weaken(weakest, of(id, part));
    return weakest;
  }
  case Op::SubgroupSize:
  case Op::SubgroupCount: return Foresight::Ordinary;
  default:
    const bool isInput = operands.empty() || instruction.variable;
    return isInput || std::ranges::any_of(operands, isOpaque) ? Foresight::Opaque : Foresight::Any;
  }
}

} // namespace unpoint::shader
