#include "shader/floats/bits.h"
#include "shader/floats/floats.h"
#include "shader/rewrite.h"

#include <bit>
#include <cmath>

namespace unpoint::shader {
namespace {

constexpr uint32_t signBit = 1U << 31;

bool changesSign(Op op) { return op == Op::FNeg || op == Op::FAbs; }

/// For each value, whether a user may look at its bits.
std::vector<bool> findInspected(const Function &function) {
  std::vector<bool> inspected(function.values.size());
  forEachInstruction(function, [&](ValueId id) {
    const Op op = function.values[id].op;
    if ((computesOnFloats(op) && !changesSign(op)) || op == Op::FToU || op == Op::FToS || op == Op::Output) return;
    for (const ValueId operand : function.values[id].operands) inspected[operand.index] = true;
  });
  return inspected;
}

void testForZero(Builder &builder, Instruction &comparison) {
  for (const size_t side : {0, 1}) {
    const Instruction &constant = builder.function.values[comparison.operands[side]];
    if (constant.op != Op::Constant ||
        constant.immediate << (65 - bitsOf(builder.scalarOf(comparison.operands[side]))) != 0)
      continue;
    // Opaque, or a compiler that is built on LLVM would compare floats again.
    const ValueId magnitude = magnitudeOf(builder, comparison.operands[1 - side]);
    return become(comparison, comparison.op == Op::FEq ? Op::Eq : Op::Ne,
                  {magnitude, builder.compute(Op::OpaqueZero, {})});
  }
}

/// Whether it is the root of a float, an integer, or a constant that is not huge.
bool isModest(const Instruction &number) {
  if (number.op == Op::Constant)
    return !(std::abs(std::bit_cast<float>(static_cast<uint32_t>(number.immediate))) > 0x1p126F);
  return number.op == Op::Sqrt || number.op == Op::UToF || number.op == Op::SToF;
}

void scale(Builder &builder, Instruction &division) {
  const auto number = [&](float value) { return builder.constant(Scalar::F32, std::bit_cast<uint32_t>(value)); };
  const auto precisely = [&](Op op, ValueId left, ValueId right) {
    return builder.add({.op = op, .type = division.type, .operands = {left, right}, .precise = true});
  };
  const ValueId divisor = division.operands[1];
  const ValueId isHuge = builder.compute(Op::FGt, {builder.compute(Op::FAbs, {divisor}), number(0x1p126F)});
  const ValueId factor = builder.compute(Op::Select, {isHuge, number(0.25F), number(1)});
  const ValueId quotient = precisely(Op::FDiv, division.operands[0], precisely(Op::FMul, divisor, factor));
  precisely(Op::FMul, quotient, factor);
  becomeLast(division, builder);
}

} // namespace

void keepSubnormalBits(Module &module, Entry &entry, const TargetDescription &target) {
  for (const FunctionId functionId : reachableFunctions(module, entry.function)) {
    Function &function = module.functions[functionId];
    const std::vector<bool> inspected = findInspected(function);
    rewrite(module, function, [&](Builder &builder, ValueId id) {
      Instruction &instruction = function.values[id];
      if (!instruction.strict) return;
      if ((instruction.op == Op::FEq || instruction.op == Op::FNe) && !target.has(Feature::Subnormals))
        testForZero(builder, instruction);
      if (!changesSign(instruction.op) || !inspected[id.index]) return;
      const bool negates = instruction.op == Op::FNeg;
      changeHighWord(builder, instruction.operands[0], negates ? Op::Xor : Op::And,
                     builder.word(negates ? signBit : ~signBit));
      becomeLast(instruction, builder);
    });
  }
}

void scaleDivisors(Module &module, Entry &entry, const TargetDescription & /*target*/) {
  rewrite(module, entry, [&](Builder &builder, Instruction &division) {
    if (division.op != Op::FDiv || !division.precise || module[division.type].scalar != Scalar::F32) return;
    if (!isModest(builder.function.values[division.operands[1]])) scale(builder, division);
  });
}

} // namespace unpoint::shader
