// The operators that all four languages share, and where they need brackets.
#pragma once

#include "core/operations.h"

#include <string>

namespace unpoint::back::text {

/// From the tightest to the loosest.
enum class Precedence : uint8_t { Primary, Unary, Product, Sum, Shift, Comparison, Bitwise, Logical, Conditional };

struct Operator {
  std::string_view symbol;
  Precedence precedence = Precedence::Primary;
};

/// A piece of text that has a value.
struct Expression {
  std::string text;
  Operator outermost;
  bool isSigned = false; ///< an integer that has the language's signed type

  /// The text, in brackets if it binds more loosely than `loosest`.
  std::string within(Precedence loosest) const;
};

std::optional<Operator> infixOperatorOf(Op op);

/// Whether the operation reads its integer operands as signed.
bool takesSigned(Op op);

/// Brackets follow WGSL's rules, which are the strictest, and are what C compilers' warnings ask for.
Expression infix(const Expression &left, Operator op, const Expression &right);
Expression prefix(std::string_view symbol, const Expression &operand);

} // namespace unpoint::back::text
