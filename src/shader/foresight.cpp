#include "shader/foresight.h"

namespace unpoint::shader {

bool isSpecial(Scalar scalar, uint64_t bits) {
  const uint64_t magnitude = bits << (65 - bitsOf(scalar));
  return magnitude == 0 || ~magnitude >> (64 - exponentBitsOf(scalar)) == 0;
}

Foresight Foresights::ofConstant(Scalar scalar, uint64_t bits) const {
  return isFloat(scalar) && isSpecial(scalar, bits) ? Foresight::Any : Foresight::Ordinary;
}

Foresight Foresights::ofComputed(FunctionId function, const Instruction &instruction) const {
  const auto has = [&](Foresight foresight) {
    return std::ranges::any_of(instruction.operands, [&](ValueId operand) {
      return module.functions[function].values[operand].op != Op::Constant && of(function, operand) == foresight;
    });
  };
  if (instruction.op == Op::SubgroupSize || instruction.op == Op::SubgroupCount) return Foresight::Ordinary;
  if (instruction.operands.empty() || instruction.variable) return Foresight::Opaque;
  // An operand that turns out to be zero decides these alone.
  if ((instruction.op == Op::And || instruction.op == Op::Mul) && (has(Foresight::Ordinary) || has(Foresight::Any)))
    return Foresight::Any;
  return has(Foresight::Opaque) ? Foresight::Opaque : Foresight::Any;
}

// Where the variable is written too, a driver can pass the value from a store to a load at the same unknown index.
Foresight Foresights::ofLoad(FunctionId function, const Instruction &load, Foresight held) const {
  const bool picksFromTable =
      module.variables[load.variable].space == Space::Constant &&
      std::ranges::any_of(load.operands, [&](ValueId index) { return of(function, index) == Foresight::Opaque; });
  return picksFromTable ? Foresight::Opaque : held;
}

} // namespace unpoint::shader
