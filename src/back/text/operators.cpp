#include "back/text/operators.h"

#include "core/text.h"

#include <algorithm>

namespace unpoint::back::text {
namespace {

using enum Precedence;

constexpr std::pair<Op, Operator> infixOperators[] = {
    {Op::Mul, {"*", Product}},        {Op::FMul, {"*", Product}},
    {Op::UDiv, {"/", Product}},       {Op::SDiv, {"/", Product}},
    {Op::FDiv, {"/", Product}},       {Op::URem, {"%", Product}},
    {Op::SRem, {"%", Product}},       {Op::Add, {"+", Sum}},
    {Op::FAdd, {"+", Sum}},           {Op::Sub, {"-", Sum}},
    {Op::FSub, {"-", Sum}},           {Op::Shl, {"<<", Shift}},
    {Op::LShr, {">>", Shift}},        {Op::AShr, {">>", Shift}},
    {Op::Eq, {"==", Comparison}},     {Op::FEq, {"==", Comparison}},
    {Op::Ne, {"!=", Comparison}},     {Op::FNe, {"!=", Comparison}},
    {Op::Differ, {"!=", Comparison}}, {Op::ULt, {"<", Comparison}},
    {Op::SLt, {"<", Comparison}},     {Op::FLt, {"<", Comparison}},
    {Op::ULe, {"<=", Comparison}},    {Op::SLe, {"<=", Comparison}},
    {Op::FLe, {"<=", Comparison}},    {Op::UGt, {">", Comparison}},
    {Op::SGt, {">", Comparison}},     {Op::FGt, {">", Comparison}},
    {Op::UGe, {">=", Comparison}},    {Op::SGe, {">=", Comparison}},
    {Op::FGe, {">=", Comparison}},    {Op::And, {"&", Bitwise}},
    {Op::Or, {"|", Bitwise}},         {Op::Xor, {"^", Bitwise}},
    {Op::Both, {"&&", Logical}},      {Op::Either, {"||", Logical}},
};

constexpr Op signedOperations[] = {Op::SDiv, Op::SRem,    Op::AShr,         Op::SMin,        Op::SMax,
                                   Op::SAbs, Op::SLt,     Op::SLe,          Op::SGt,         Op::SGe,
                                   Op::SToF, Op::SResize, Op::SubgroupSMin, Op::SubgroupSMax};

/// The loosest operand that needs no brackets on either side.
Precedence loosestOperand(Precedence precedence) {
  switch (precedence) {
  case Sum: return Product;
  case Comparison: return Sum;
  case Logical: return Comparison;
  default: return Unary;
  }
}

} // namespace

std::string Expression::within(Precedence loosest) const {
  return outermost.precedence <= loosest ? text : concat('(', text, ')');
}

std::optional<Operator> infixOperatorOf(Op op) {
  const auto *found = std::ranges::find(infixOperators, op, &std::pair<Op, Operator>::first);
  return found == std::end(infixOperators) ? std::nullopt : std::optional(found->second);
}

bool takesSigned(Op op) { return std::ranges::find(signedOperations, op) != std::end(signedOperations); }

Expression infix(const Expression &left, Operator op, const Expression &right) {
  const Precedence loosest = loosestOperand(op.precedence);
  const bool isArithmetic = op.precedence == Product || op.precedence == Sum;
  const bool chainsLeft = isArithmetic ? left.outermost.precedence == op.precedence
                                       : op.precedence >= Bitwise && left.outermost.symbol == op.symbol;
  const bool chainsRight = op.precedence == Logical && right.outermost.symbol == op.symbol;
  return {concat(chainsLeft ? left.text : left.within(loosest), ' ', op.symbol, ' ',
                 chainsRight ? right.text : right.within(loosest)),
          op, left.isSigned && op.precedence != Comparison};
}

Expression prefix(std::string_view symbol, const Expression &operand) {
  return {concat(symbol, operand.within(Primary)), {symbol, Unary}};
}

} // namespace unpoint::back::text
