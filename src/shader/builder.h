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

  /// The type at the end of a path into a variable.
  TypeId typeAt(VariableId variable, const std::vector<ValueId> &path);
};

} // namespace unpoint::shader
