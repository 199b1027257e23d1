#include "shader/typing.h"

#include "shader/textures.h"
#include "shader/walk.h"

namespace unpoint::shader {
namespace {

std::optional<Type> lookUp(const Module &module, TypeId id) {
  return module.types().contains(id) ? std::optional(module[id]) : std::nullopt;
}

std::optional<Type> operandType(const Module &module, const Function &function, const Instruction &instruction,
                                size_t position) {
  if (position >= instruction.operands.size() || !function.values.contains(instruction.operands[position])) return {};
  return lookUp(module, function.values[instruction.operands[position]].type);
}

std::optional<Type> impliedBySpecial(const Module &module, const Function &function, const Instruction &instruction) {
  switch (instruction.op) {
  case Op::Select: return operandType(module, function, instruction, 1);
  case Op::Extract: {
    const std::optional<Type> whole = operandType(module, function, instruction, 0);
    return whole ? partOf(module, *whole, instruction.immediate) : std::nullopt;
  }
  case Op::Load:
  case Op::UniformLoad: return accessedType(module, function, instruction);
  case Op::Conceal: return Type{.scalar = Scalar::F32};
  case Op::OpaqueZero:
  case Op::ArrayLength:
  case Op::AtomicLoad: return Type{.scalar = Scalar::U32};
  case Op::AtomicCompareExchange: return operandType(module, function, instruction, instruction.operands.size() - 1);
  case Op::SubgroupElect: return Type{.scalar = Scalar::Bool};
  case Op::SubgroupBallot: return Type{.kind = Type::Kind::Vector, .scalar = Scalar::U32, .count = 4};
  case Op::Clock: return Type{.kind = Type::Kind::Vector, .scalar = Scalar::U32, .count = 2};
  case Op::SubgroupMatrixProduct:
  case Op::SubgroupHalfProduct: return Type{.kind = Type::Kind::Vector, .scalar = Scalar::F32, .count = 2};
  case Op::Call:
    if (!module.functions.contains(instruction.callee)) return {};
    return lookUp(module, module.functions[instruction.callee].result);
  default: return {};
  }
}

} // namespace

Scalar scalarOf(const Module &module, TypeId type) {
  return module[module[type].kind == Type::Kind::Array ? module[type].element : type].scalar;
}

uint64_t countScalars(const Module &module, TypeId type) {
  if (module[type].kind == Type::Kind::Array) return module[type].count * countScalars(module, module[type].element);
  return module[type].kind == Type::Kind::Vector ? module[type].count : 1;
}

std::optional<Type> partOf(const Module &module, const Type &type, uint64_t index) {
  if (type.kind == Type::Kind::Array) return lookUp(module, type.element);
  if (type.kind == Type::Kind::Vector && index < type.count) return Type{.scalar = type.scalar};
  if (type.kind == Type::Kind::Struct && index < type.members.size()) return lookUp(module, type.members[index].type);
  return {};
}

std::optional<Type> accessedType(const Module &module, const Function &function, const Instruction &instruction) {
  if (!module.variables.contains(instruction.variable)) return {};
  std::optional<Type> type = lookUp(module, module.variables[instruction.variable].type);
  for (size_t step = module.variables[instruction.variable].isTable ? 1 : 0; type && step < pathLength(instruction);
       ++step) {
    if (!function.values.contains(instruction.operands[step])) return {};
    const Instruction &index = function.values[instruction.operands[step]];
    const bool isMember = type->kind == Type::Kind::Struct;
    if (isMember && index.op != Op::Constant) return {};
    type = partOf(module, *type, isMember ? index.immediate : 0);
  }
  return type;
}

std::optional<Type> impliedType(const Module &module, const Function &function, const Instruction &instruction) {
  switch (infoOf(instruction.op).shape) {
  case Shape::IntCompare:
  case Shape::FloatCompare: return Type{.scalar = Scalar::Bool};
  case Shape::BuiltIn: return Type{.scalar = Scalar::U32};
  case Shape::AtomicUpdate: return operandType(module, function, instruction, instruction.operands.size() - 1);
  case Shape::Conversion: return {};
  case Shape::Texture: return impliedByTexture(module, instruction);
  case Shape::Special: return impliedBySpecial(module, function, instruction);
  default: return operandType(module, function, instruction, 0);
  }
}

} // namespace unpoint::shader
