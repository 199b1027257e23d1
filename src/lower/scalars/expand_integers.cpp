#include "lower/scalars/expansion.h"
#include "lower/scalars/legal_types.h"
#include "lower/scalars/term.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

struct Checked {
  Term result;
  Term overflowed;
};

Checked withOverflow(Instruction::BinaryOps opcode, bool isSigned, Term left, Term right) {
  const unsigned width = left.width();
  if (opcode == Instruction::Mul) {
    const unsigned twice = alignTo(2 * width, wordBits);
    const Term product = left.resize(twice, isSigned) * right.resize(twice, isSigned);
    const Term result = product.resize(width);
    return {result, result.resize(twice, isSigned).ne(product)};
  }
  const Term result = left.binary(opcode, right);
  if (opcode == Instruction::Shl) return {result, (isSigned ? result.ashr(right) : result >> right).ne(left)};
  const bool adds = opcode == Instruction::Add;
  if (!isSigned) return {result, adds ? result.ult(left) : left.ult(right)};
  const Term signChanged = result ^ left;
  return {result, (signChanged & (adds ? result ^ right : left ^ right)).isNegative()};
}

Term saturating(Instruction::BinaryOps opcode, bool isSigned, Term left, Term right) {
  const auto [result, overflowed] = withOverflow(opcode, isSigned, left, right);
  if (!isSigned) return overflowed.choose(left.like(opcode == Instruction::Sub ? 0 : -1), result);
  return overflowed.choose(left.ashr(left.width() - 1) ^ APInt::getSignedMaxValue(left.width()), result);
}

Term funnelShift(bool toLeft, Term high, Term low, Term count) {
  const unsigned width = high.width();
  count = isPowerOf2_32(width) ? count & (width - 1) : count % width;
  if (count.constant() && count.constant()->isZero()) return toLeft ? high : low;
  // The other half moves in two steps, since together they can make up the whole width.
  const unsigned step = count.constant() ? 0 : 1;
  const Term rest = count.like(width - step) - count;
  const Term upper = toLeft ? high << count : high << step << rest;
  return upper | (toLeft ? low >> step >> rest : low >> count);
}

Replacement expandIntrinsic(IntrinsicInst &call, Expansion &expansion) {
  const auto argument = [&](unsigned index) { return Term(expansion.builder, call.getArgOperand(index)); };
  if (auto *checked = dyn_cast<WithOverflowInst>(&call)) {
    const auto [result, flag] = withOverflow(checked->getBinaryOp(), checked->isSigned(), argument(0), argument(1));
    return {result, flag};
  }
  if (auto *clamped = dyn_cast<SaturatingInst>(&call))
    return {saturating(clamped->getBinaryOp(), clamped->isSigned(), argument(0), argument(1))};
  if (auto *order = dyn_cast<CmpIntrinsic>(&call)) {
    const unsigned width = call.getType()->getIntegerBitWidth();
    const Term greater = argument(0).compare(order->getGTPredicate(), argument(1)).resize(width);
    return {greater - argument(0).compare(order->getLTPredicate(), argument(1)).resize(width)};
  }
  switch (call.getIntrinsicID()) {
  case Intrinsic::sshl_sat: return {saturating(Instruction::Shl, true, argument(0), argument(1))};
  case Intrinsic::ushl_sat: return {saturating(Instruction::Shl, false, argument(0), argument(1))};
  case Intrinsic::fshl: return {funnelShift(true, argument(0), argument(1), argument(2))};
  case Intrinsic::fshr: return {funnelShift(false, argument(0), argument(1), argument(2))};
  case Intrinsic::abs:
    if (hasIntegers(argument(0).width(), expansion.context.target.features)) return {};
    if (argument(0).width() > wordBits) return {argument(0).negatedIf(argument(0).isNegative())};
    return {argument(0)
                .resize(wordBits, true)
                .intrinsic(Intrinsic::abs, expansion.builder.getFalse())
                .resize(argument(0).width())};
  default: return {};
  }
}

/// Keeps the cases' values where they fit in a word, and else numbers them.
void switchOnWord(SwitchInst &choice, IRBuilderBase &builder) {
  const Term value(builder, choice.getCondition());
  const bool isWide = value.width() > wordBits;
  const auto fits = [&](const auto &item) { return item.getCaseValue()->getValue().isSignedIntN(wordBits - 1); };
  const bool keepsValues = !isWide || all_of(choice.cases(), fits);

  Term selector = value.resize(wordBits);
  const Term none = selector.like(APInt::getSignedMaxValue(wordBits));
  if (isWide) selector = keepsValues ? selector.resize(value.width(), true).eq(value).choose(selector, none) : none;
  for (const auto &item : choice.cases()) {
    const APInt old = item.getCaseValue()->getValue();
    const APInt label = keepsValues ? old.zextOrTrunc(wordBits) : APInt(wordBits, item.getCaseIndex());
    if (!keepsValues) selector = value.eq(old).choose(selector.like(label), selector);
    item.setValue(builder.getInt(label));
  }
  choice.setCondition(selector);
}

} // namespace

Replacement expandInteger(Instruction &instruction, Expansion &expansion) {
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) return expandIntrinsic(*call, expansion);
  if (auto *choice = dyn_cast<SwitchInst>(&instruction)) {
    if (choice->getCondition()->getType()->isIntegerTy(wordBits)) return {};
    switchOnWord(*choice, expansion.builder);
    return {choice};
  }
  if (!instruction.isIntDivRem()) return {};
  // No GPU divides 64 bits, and drivers make many times more code of it than this does.
  if (instruction.getType()->getIntegerBitWidth() <= wordBits) return {};
  return {expandDivision(cast<BinaryOperator>(instruction), expansion)};
}

} // namespace unpoint::lower
