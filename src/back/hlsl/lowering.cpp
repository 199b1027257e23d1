#include "back/hlsl/lowering.h"

#include "shader/floats/bits.h"
#include "shader/foresight.h"
#include "shader/opaque_zero.h"
#include "shader/rewrite.h"

#include <algorithm>

namespace unpoint::back::hlsl {
namespace {

using namespace shader;

bool mayLeave(const Function &function, BlockId block, bool isInner = false) {
  return std::ranges::any_of(function.blocks[block].instructions, [&](ValueId id) {
    const Instruction &instruction = function.values[id];
    return instruction.op == Op::Return || (instruction.op == Op::Break && !isInner) ||
           std::ranges::any_of(instruction.blocks, [&](BlockId nested) {
             return mayLeave(function, nested, isInner || instruction.op == Op::Loop);
           });
  });
}

void addFalseExit(Builder &builder, Instruction &loop) {
  const BlockId body = loop.blocks[0];
  Builder start = builder.at(loop.blocks[0] = builder.newBlock());
  start.breakIf(start.compute(Op::Ne, {start.compute(Op::OpaqueZero, {}), start.word(0)}));
  std::ranges::copy(builder.function.blocks[body].instructions,
                    std::back_inserter(builder.function.blocks[start.block].instructions));
}

bool isOutOfRange(const Builder &builder, const Instruction &access) {
  if (access.op != Op::Load && access.op != Op::Store) return false;
  const Type &type = builder.module[builder.module.variables[access.variable].type];
  if (type.kind != Type::Kind::Array || type.count == 0) return false;
  const Instruction &index = builder.function.values[access.operands[0]];
  return index.op == Op::Constant && index.immediate >= type.count;
}

} // namespace

void hideWhatDxcRefuses(Module &module) {
  for (Entry &entry : module.entries) {
    const Foresights foresights(module, entry);
    for (const FunctionId functionId : reachableFunctions(module, entry.function)) {
      rewrite(module, module.functions[functionId], [&](Builder &builder, ValueId id) {
        Instruction &instruction = builder.function.values[id];
        if (instruction.op == Op::Loop && !mayLeave(builder.function, instruction.blocks[0]))
          addFalseExit(builder, instruction);
        const bool mayFold = (instruction.op == Op::FToU || instruction.op == Op::FToS) &&
                             foresights.of(functionId, instruction.operands[0]) != Foresight::Opaque;
        if (mayFold || isOutOfRange(builder, instruction))
          instruction.operands[0] = conceal(builder, instruction.operands[0]);
      });
    }
    defineOpaqueZero(module, entry);
  }
}

} // namespace unpoint::back::hlsl
