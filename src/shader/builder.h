#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// The comparison that is true exactly when this one is false, if there is one.
std::optional<Op> oppositeComparison(Op op);

/// Appends instructions to one block of a function.
class Builder {
public:
  Builder(Module &module, Function &function, BlockId block) : module(module), function(function), block(block) {}

  Module &module;
  Function &function;
  BlockId block;
  Location location; ///< given to each new instruction

  /// A builder for another block of the same function.
  Builder at(BlockId other) const {
    Builder builder = *this;
    builder.block = other;
    return builder;
  }
  BlockId newBlock() { return function.blocks.add({}); }
  VariableId newLocal(std::string name, TypeId type);

  ValueId constant(Scalar scalar, uint64_t bits);
  ValueId word(uint32_t bits) { return constant(Scalar::U32, bits); }
  ValueId boolean(bool value) { return constant(Scalar::Bool, value); }

  ValueId add(Instruction instruction);
  ValueId add(Op op, TypeId type = {}, std::vector<ValueId> operands = {}) {
    return add({.op = op, .type = type, .operands = std::move(operands)});
  }
  ValueId load(VariableId variable, std::vector<ValueId> path = {});
  ValueId store(VariableId variable, ValueId value, std::vector<ValueId> path = {});
  /// The opposite of a boolean, without a `not` where a comparison can be turned round.
  ValueId negate(ValueId condition);

  /// A builder for what runs only if the condition holds.
  Builder when(ValueId condition);
  void breakIf(ValueId condition) { when(condition).add(Op::Break); }
  /// An operation whose type follows from its operands.
  ValueId compute(Op op, std::vector<ValueId> operands, uint64_t immediate = 0);
  ValueId convert(Op op, Scalar to, ValueId value) { return add(op, module.scalarType(to), {value}); }
  Scalar scalarOf(ValueId value) const { return module[function.values[value].type].scalar; }

  /// The type at the end of a path into a variable.
  TypeId typeAt(VariableId variable, const std::vector<ValueId> &path);
};

} // namespace unpoint::shader
