#include "lower/scalars/limbs.h"

#include "ir/operations.h"
#include "lower/scalars/legal_types.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace unpoint::lower::limbs {
namespace {

Term operation(Op op, Term first, ArrayRef<Value *> operands) {
  return first.like(ir::callOperation(first.builder(), op, first.type(), operands));
}

Term multiplyHigh(Term left, Term right) {
  const DataLayout &layout = left.builder().GetInsertBlock()->getDataLayout();
  const KnownBits leftBits = computeKnownBits(left, layout);
  const KnownBits rightBits = computeKnownBits(right, layout);
  const APInt largest = APIntOps::mulhu(leftBits.getMaxValue(), rightBits.getMaxValue());
  if (largest.isZero() || (leftBits.isConstant() && rightBits.isConstant())) return left.like(largest);
  return operation(Op::UMulHigh, left, {left, right});
}

Term highestBit(Term word) {
  if (word.constant()) return word.like(static_cast<int>(word.constant()->getActiveBits()) - 1);
  return operation(Op::HighestBit, word, {word});
}

/// Shifts by `32 - count`, which may be the whole width, for a count from 0 to 31.
Term shiftByRest(Instruction::BinaryOps opcode, Term word, Term count) {
  if (!count.constant()) return word.binary(opcode, 1).binary(opcode, count ^ (wordBits - 1));
  return count.constant()->isZero() ? word.like(0) : word.binary(opcode, count.like(wordBits) - count);
}

/// Moves limbs towards the front by the whole limbs in `count`.
void dropLimbs(Limbs &value, Term count, Term fill) {
  for (size_t step = 1; step < value.size(); step *= 2) {
    const Term moves = (count & step * wordBits).ne(0);
    for (size_t index = 0; index < value.size(); ++index)
      value[index] = moves.choose(index + step < value.size() ? value[index + step] : fill, value[index]);
  }
}

} // namespace

Limbs add(const Limbs &left, const Limbs &right) {
  Limbs result;
  Term carry = left.front().like(0);
  for (const auto [one, other] : zip_equal(left, right)) {
    const Term sum = one + other;
    result.push_back(sum + carry);
    if (result.size() < left.size()) carry = (sum.ult(one) | result.back().ult(carry)).resize(wordBits);
  }
  return result;
}

Limbs subtract(const Limbs &left, const Limbs &right) {
  Limbs result;
  Term borrow = left.front().like(0);
  for (const auto [one, other] : zip_equal(left, right)) {
    const Term difference = one - other;
    result.push_back(difference - borrow);
    if (result.size() < left.size()) borrow = (one.ult(other) | difference.ult(borrow)).resize(wordBits);
  }
  return result;
}

Limbs multiply(const Limbs &left, const Limbs &right) {
  const Limbs zero(left.size(), left.front().like(0));
  Limbs product = zero;
  for (size_t row = 0; row < left.size(); ++row) {
    Limbs lows = zero;
    Limbs highs = zero;
    for (size_t at = row; at < left.size(); ++at) {
      lows[at] = left[row] * right[at - row];
      if (at + 1 < left.size()) highs[at + 1] = multiplyHigh(left[row], right[at - row]);
    }
    product = add(product, add(lows, highs));
  }
  return product;
}

Limbs shiftLeft(Limbs value, Term count) {
  if (value.size() == 1) return {value.front() << count};
  const Term within = count & (wordBits - 1);
  std::reverse(value.begin(), value.end());
  for (size_t index = 0; index < value.size(); ++index) {
    value[index] = value[index] << within;
    if (index + 1 < value.size())
      value[index] = value[index] | shiftByRest(Instruction::LShr, value[index + 1], within);
  }
  dropLimbs(value, count, count.like(0));
  std::reverse(value.begin(), value.end());
  return value;
}

Limbs shiftRight(Limbs value, Term count, bool isSigned) {
  const Instruction::BinaryOps topShift = isSigned ? Instruction::AShr : Instruction::LShr;
  if (value.size() == 1) return {value.front().binary(topShift, count)};
  const Term fill = isSigned ? value.back().ashr(wordBits - 1) : count.like(0);
  const Term within = count & (wordBits - 1);
  for (size_t index = 0; index + 1 < value.size(); ++index) {
    const Term kept = value[index] >> within;
    value[index] = kept | shiftByRest(Instruction::Shl, value[index + 1], within);
  }
  value.back() = value.back().binary(topShift, within);
  dropLimbs(value, count, fill);
  return value;
}

Term compare(CmpInst::Predicate predicate, const Limbs &left, const Limbs &right) {
  const auto compareLimb = [&](size_t index, CmpInst::Predicate how) {
    const bool isTop = index + 1 == left.size();
    return left[index].compare(isTop ? how : ICmpInst::getUnsignedPredicate(how), right[index]);
  };
  Term result = compareLimb(0, predicate);
  for (size_t index = 1; index < left.size(); ++index) {
    if (predicate == CmpInst::ICMP_EQ) {
      result = result & compareLimb(index, predicate);
    } else if (predicate == CmpInst::ICMP_NE) {
      result = result | compareLimb(index, predicate);
    } else {
      // In this form one of the two tests folds away when either limb is zero.
      result = result & compareLimb(index, CmpInst::getNonStrictPredicate(predicate));
      result = result | compareLimb(index, CmpInst::getStrictPredicate(predicate));
    }
  }
  return result;
}

Term leadingZeros(const Limbs &value) {
  Term position = highestBit(value.front());
  for (size_t index = 1; index < value.size(); ++index) {
    const Term here = highestBit(value[index]) + index * wordBits;
    position = value[index].ne(0).choose(here, position);
  }
  return position.like(value.size() * wordBits - 1) - position;
}

Term trailingZeros(const Limbs &value, unsigned ifZero) {
  Term position = value.front().like(ifZero);
  for (size_t index = value.size(); index--;) {
    const Term here = operation(Op::LowestBit, value[index], {value[index]}) + index * wordBits;
    position = value[index].ne(0).choose(here, position);
  }
  return position;
}

Term countOnes(const Limbs &value) {
  Term count = value.front().like(0);
  for (const Term &limb : value) count = count + limb.builder().CreateUnaryIntrinsic(Intrinsic::ctpop, limb);
  return count;
}

Limbs reverseBits(const Limbs &value) {
  Limbs result;
  for (const Term &limb : reverse(value))
    result.push_back(limb.like(limb.builder().CreateUnaryIntrinsic(Intrinsic::bitreverse, limb)));
  return result;
}

Limbs reverseBytes(const Limbs &value) {
  constexpr uint32_t evenBytes = 0x00ff00ff;
  Limbs result;
  for (const Term &limb : reverse(value)) {
    const Term pairs = ((limb & evenBytes) << 8) | ((limb >> 8) & evenBytes);
    result.push_back((pairs << 16) | (pairs >> 16));
  }
  return result;
}

} // namespace unpoint::lower::limbs
