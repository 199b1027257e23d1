#pragma once

#include "back/text/language.h"
#include "back/text/operators.h"

namespace unpoint::back::text {

/// Spells the values of one function.
///
/// Integers are unsigned wherever they are kept, so arithmetic wraps in every language; a signed operation casts its
/// operands. No expression but a literal is a constant, since compilers refuse constants that overflow, divide by zero
/// or index out of range even in code that never runs.
class Expressions {
public:
  Expressions(Language &language, const Function &function, const Folding &folding)
      : language(language), module(language.module), spelling(language.spelling), function(function), folding(folding),
        names(function.values.size()) {}

  /// From here on, the value is spelled by a new name.
  const std::string &claimName(ValueId id);

  /// The value where it is an operand.
  Expression use(ValueId id) { return useAs(id, false); }
  /// The opposite of a boolean operand.
  Expression negation(ValueId id);
  /// The instruction itself, whatever its placement.
  Expression compute(ValueId id) { return withSign(spell(function.values[id]), false, id); }

  /// The values, each fit to stand in a list with commas.
  std::vector<std::string> arguments(std::span<const ValueId> ids);

  /// The variable and path that an instruction names.
  std::string place(const Instruction &access) { return placeOf(access, pathOf(access)); }
  /// `op` is the instruction's own, or the atomic form of a plain load or store.
  std::string atomic(Op op, const Instruction &access, std::string result = {});

  struct Infix {
    Expression left;
    Operator op;
    Expression right;
  };
  /// The parts of an operand, if it is folded and is spelled with an infix operator.
  std::optional<Infix> infixParts(ValueId id);

private:
  Expression useAs(ValueId id, bool isSigned);
  /// `like` is a value of the expression's width.
  Expression withSign(Expression expression, bool isSigned, ValueId like) const;
  Expression constant(ValueId id, bool isSigned);
  Expression hidden(ValueId constant, bool isSigned);
  std::vector<Expression> operandsOf(const Instruction &instruction);

  Expression spell(const Instruction &instruction);
  Expression spellArithmetic(const Instruction &instruction);
  Expression spellSelect(const Instruction &instruction);
  Expression spellTextureAccess(const Instruction &instruction);
  Expression spellCall(const Instruction &instruction);
  std::optional<Infix> splitInfix(const Instruction &instruction);
  std::optional<NamedOperation> namedOperation(const Instruction &instruction) const;

  std::vector<std::string> pathOf(const Instruction &access);
  std::string placeOf(const Instruction &access, const std::vector<std::string> &path);
  std::string selector(TypeId whole, uint64_t part) const;
  std::optional<uint64_t> constantOf(ValueId id) const;
  Scalar scalarOf(ValueId id) const { return module[function.values[id].type].scalar; }
  bool isAllOnes(ValueId id) const { return constantOf(id) == ~uint64_t{0} >> (64 - bitsOf(scalarOf(id))); }

  Language &language;
  const Module &module;
  const Spelling &spelling;
  const Function &function;
  const Folding &folding;
  std::vector<std::string> names;
};

} // namespace unpoint::back::text
