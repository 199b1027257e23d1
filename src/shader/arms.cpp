#include "shader/arms.h"

namespace unpoint::shader {

std::vector<ValueId> armConditions(Builder &builder, const Instruction &branch) {
  const TypeId boolean = builder.module.scalarType(Scalar::Bool);
  const ValueId selector = branch.operands[0];
  if (branch.op == Op::If) return {selector, builder.negate(selector)};
  const auto either = [&](ValueId sofar, ValueId next) {
    return sofar ? builder.add(Op::Either, boolean, {sofar, next}) : next;
  };
  std::vector<ValueId> conditions;
  ValueId anyCase;
  for (const std::vector<uint32_t> &values : branch.cases) {
    ValueId matches;
    for (const uint32_t value : values)
      matches = either(matches, builder.add(Op::Eq, boolean, {selector, builder.word(value)}));
    conditions.push_back(matches ? matches : builder.boolean(false));
    anyCase = either(anyCase, conditions.back());
  }
  conditions.push_back(anyCase ? builder.negate(anyCase) : builder.boolean(true));
  return conditions;
}

} // namespace unpoint::shader
