#include "shader/builder.h"

#include "shader/typing.h"

namespace unpoint::shader {

std::optional<Op> oppositeComparison(Op op) {
  constexpr std::pair<Op, Op> opposites[] = {{Op::Eq, Op::Ne},   {Op::ULt, Op::UGe}, {Op::ULe, Op::UGt},
                                             {Op::SLt, Op::SGe}, {Op::SLe, Op::SGt}, {Op::FEq, Op::FNe}};
  for (const auto &[one, other] : opposites) {
    if (op == one) return other;
    if (op == other) return one;
  }
  return std::nullopt;
}

VariableId Builder::newLocal(std::string name, TypeId type) {
  function.locals.push_back(module.variables.add({.name = std::move(name), .type = type, .space = Space::Function}));
  return function.locals.back();
}

ValueId Builder::constant(Scalar scalar, uint64_t bits) {
  return function.values.add({.op = Op::Constant, .type = module.scalarType(scalar), .immediate = bits});
}

ValueId Builder::add(Instruction instruction) {
  instruction.location = location;
  const ValueId id = function.values.add(std::move(instruction));
  function.blocks[block].instructions.push_back(id);
  return id;
}

ValueId Builder::load(VariableId variable, std::vector<ValueId> path) {
  const TypeId type = typeAt(variable, path);
  return add({.op = Op::Load, .type = type, .operands = std::move(path), .variable = variable});
}

ValueId Builder::store(VariableId variable, ValueId value, std::vector<ValueId> path) {
  path.push_back(value);
  return add({.op = Op::Store, .operands = std::move(path), .variable = variable});
}

ValueId Builder::negate(ValueId condition) {
  const Instruction &source = function.values[condition];
  if (source.op == Op::Not) return source.operands[0];
  if (source.op == Op::Constant) return boolean(source.immediate == 0);
  if (const auto opposite = oppositeComparison(source.op))
    return add({.op = *opposite, .type = source.type, .operands = source.operands, .strict = source.strict});
  return add(Op::Not, source.type, {condition});
}

Builder Builder::when(ValueId condition) {
  const BlockId taken = newBlock();
  add({.op = Op::If, .operands = {condition}, .blocks = {taken, newBlock()}});
  return at(taken);
}

ValueId Builder::compute(Op op, std::vector<ValueId> operands, uint64_t immediate) {
  Instruction instruction{.op = op, .operands = std::move(operands), .immediate = immediate};
  if (const std::optional<Type> type = impliedType(module, function, instruction))
    instruction.type = module.intern(*type);
  return add(std::move(instruction));
}

TypeId Builder::typeAt(VariableId variable, const std::vector<ValueId> &path) {
  TypeId id = module.variables[variable].type;
  for (const ValueId index : std::span(path).subspan(module.variables[variable].isTable ? 1 : 0)) {
    const Type &type = module[id];
    if (type.kind == Type::Kind::Struct)
      id = type.members.at(function.values[index].immediate).type;
    else
      id = type.kind == Type::Kind::Array ? type.element : module.scalarType(type.scalar);
  }
  return id;
}

} // namespace unpoint::shader
