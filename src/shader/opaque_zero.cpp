#include "shader/opaque_zero.h"

#include "core/stages.h"
#include "shader/rewrite.h"
#include "shader/stages.h"

#include <algorithm>

namespace unpoint::shader {
namespace {

bool isOpaqueZero(const Module & /*module*/, const Instruction &instruction) {
  return instruction.op == Op::OpaqueZero;
}

ValueId zeroFrom(Builder &builder, ValueId seed) {
  const ValueId zero = builder.compute(Op::ZeroFrom, {seed});
  builder.function.values[zero].name = "zero";
  return zero;
}

ValueId seedOfStage(Builder &builder, Entry &entry) {
  const StageVariable wanted = abilitiesOf(entry.stage).readsAttributes
                                   ? StageVariable{.name = "vertex",
                                                   .builtIn = StageBuiltIn::VertexIndex,
                                                   .number = StageVariable::Number::Unsigned}
                                   : StageVariable{.name = "pixel", .builtIn = StageBuiltIn::Position, .lanes = 4};
  const auto index = static_cast<size_t>(std::ranges::find(entry.inputs, wanted.builtIn, &StageVariable::builtIn) -
                                         entry.inputs.begin());
  if (index == entry.inputs.size()) entry.inputs.push_back(wanted);
  const ValueId input =
      builder.add({.op = Op::Input, .type = builder.module.intern(typeOf(entry.inputs[index])), .immediate = index});
  if (abilitiesOf(entry.stage).readsAttributes) return input;
  return builder.convert(Op::Bitcast, Scalar::U32, builder.compute(Op::Extract, {input}));
}

} // namespace

void defineOpaqueZero(Module &module, Entry &entry) {
  if (!anyInstruction(module, entry, isOpaqueZero)) return;
  VariableId passed; // only a stage's own function has its inputs
  for (const FunctionId id : reachableFunctions(module, entry.function)) {
    Function &function = module.functions[id];
    bool isNeeded = id == entry.function && passed;
    forEachInstruction(function, [&](ValueId value) { isNeeded |= function.values[value].op == Op::OpaqueZero; });
    if (!isNeeded) continue;
    ValueId zero;
    prepend(module, function, [&](Builder &builder) {
      if (abilitiesOf(entry.stage).hasWorkgroups) {
        zero = zeroFrom(builder, builder.compute(Op::GroupId, {}));
      } else if (id == entry.function) {
        zero = zeroFrom(builder, seedOfStage(builder, entry));
        if (passed) builder.store(passed, zero);
      } else {
        if (!passed)
          passed =
              module.variables.add({.name = "zero", .type = module.scalarType(Scalar::U32), .space = Space::Private});
        zero = builder.load(passed);
      }
    });
    const auto isPlaceholder = [&](ValueId value) { return function.values[value].op == Op::OpaqueZero; };
    forEachInstruction(function, [&](ValueId value) {
      std::ranges::replace_if(function.values[value].operands, isPlaceholder, zero);
    });
    forEachBlock(function, function.body,
                 [&](BlockId block) { std::erase_if(function.blocks[block].instructions, isPlaceholder); });
  }
}

} // namespace unpoint::shader
