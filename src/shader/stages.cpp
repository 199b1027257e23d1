#include "shader/stages.h"

#include "core/stages.h"
#include "core/subgroups.h"
#include "shader/builder.h"
#include "shader/rules.h"
#include "shader/walk.h"

#include <bit>

namespace unpoint::shader {
namespace {

void checkStageVariable(const Module &module, const Entry &entry, const Instruction &instruction) {
  const std::vector<StageVariable> &variables = instruction.op == Op::Input ? entry.inputs : entry.outputs;
  require(instruction.immediate < variables.size(), "there is no such input or output");
  const StageVariable &variable = variables[instruction.immediate];
  const Type type = typeOf(variable);
  if (instruction.op == Op::Input)
    return require(instruction.type && module[instruction.type] == type, "the result has the wrong type");
  require(instruction.operands.size() == size_t{variable.lanes} * variable.count, "wrong number of operands");
  for (const ValueId lane : instruction.operands)
    require(module[module.functions[entry.function].values[lane].type] == Type{.scalar = type.scalar},
            "an operand has the wrong type");
}

bool needsWorkgroup(const Module &module, const Instruction &instruction) {
  return involvesOthers(instruction.op) || infoOf(instruction.op).shape == Shape::BuiltIn ||
         (instruction.variable && module.variables[instruction.variable].space == Space::Workgroup);
}

} // namespace

Type typeOf(const StageVariable &variable) {
  const Scalar scalar = holdsIntegers(variable) ? Scalar::U32 : Scalar::F32;
  if (variable.lanes == 1) return {.scalar = scalar};
  return {.kind = Type::Kind::Vector, .scalar = scalar, .count = variable.lanes};
}

bool anyInstruction(const Module &module, const Entry &entry, bool (*test)(const Module &, const Instruction &)) {
  bool passes = false;
  for (const FunctionId id : reachableFunctions(module, entry.function)) {
    const Function &function = module.functions[id];
    forEachInstruction(function, [&](ValueId value) { passes |= test(module, function.values[value]); });
  }
  return passes;
}

bool writesResource(const Module &module, const Instruction &instruction) {
  return instruction.op == Op::TextureWrite ||
         (writesVariable(instruction.op) && module.variables[instruction.variable].space == Space::Storage);
}

void widenRenderTargets(Module &module) {
  constexpr uint32_t channels = 4;
  for (Entry &entry : module.entries) {
    if (!abilitiesOf(entry.stage).writesRenderTargets) continue;
    for (StageVariable &output : entry.outputs)
      if (!isBuiltIn(output)) output.lanes = channels;
    Function &function = module.functions[entry.function];
    Builder builder(module, function, function.body);
    forEachInstruction(function, [&](ValueId id) {
      if (function.values[id].op != Op::Output) return;
      const StageVariable &output = entry.outputs[function.values[id].immediate];
      const uint32_t one = holdsIntegers(output) ? 1 : std::bit_cast<uint32_t>(1.0F);
      for (size_t lane = function.values[id].operands.size(); lane < output.lanes; ++lane) {
        const ValueId filler = builder.constant(typeOf(output).scalar, lane + 1 == channels ? one : 0);
        function.values[id].operands.push_back(filler);
      }
    });
  }
}

void checkInStage(const Module &module, const Entry &entry, FunctionId function, const Instruction &instruction) {
  const Op op = instruction.op;
  const StageAbilities &abilities = abilitiesOf(entry.stage);
  require((abilities.hasQuads || !derives(op)) && (abilities.discards || op != Op::Discard),
          "it needs a fragment stage");
  require(abilities.hasWorkgroups || !needsWorkgroup(module, instruction), "it needs a kernel");
  require(abilities.writesResources || !writesResource(module, instruction), "a vertex stage writes only its outputs");
  if (!namesStageVariable(op)) return;
  require(function == entry.function, "only the entry point's own function has inputs and outputs");
  checkStageVariable(module, entry, instruction);
}

} // namespace unpoint::shader
