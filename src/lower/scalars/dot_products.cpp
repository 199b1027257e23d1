#include "lower/scalars/dot_products.h"

#include "ir/operations.h"
#include "ir/reachable.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace unpoint::lower {
namespace {

/// One byte of a word, widened to a word.
struct Byte {
  Value *word;
  uint64_t position;
  bool isSigned;
};

std::optional<Byte> byteOf(Value *value) {
  Value *word = nullptr;
  uint64_t shift = 0;
  const auto shifted = m_CombineOr(m_Shr(m_Value(word), m_ConstantInt(shift)), m_Value(word));
  const auto narrowed = m_Trunc(shifted);
  bool isSigned = isa<SExtInst>(value);
  if (match(value, m_AShr(m_Shl(m_Value(word), m_ConstantInt(shift)), m_SpecificInt(24)))) {
    isSigned = true;
    shift = 24 - shift;
  } else if (match(value, m_Shr(m_Value(word), m_SpecificInt(24)))) {
    isSigned = cast<Instruction>(value)->isArithmeticShift();
    shift = 24;
  } else {
    shift = 0;
    const bool isByte =
        match(value, m_And(shifted, m_SpecificInt(255))) ||
        (match(value, m_ZExtOrSExt(narrowed)) && cast<User>(value)->getOperand(0)->getType()->isIntegerTy(8));
    if (!isByte) return std::nullopt;
  }
  if (!word->getType()->isIntegerTy(32) || shift > 24 || shift % 8) return std::nullopt;
  return Byte{word, shift / 8, isSigned};
}

bool isSum(const Value *value) {
  return match(value, m_Add(m_Value(), m_Value())) && value->getType()->isIntegerTy(32);
}
bool isPartOfSum(const Value *value) { return isSum(value) && value->hasOneUse() && isSum(value->user_back()); }

SmallVector<Value *> termsOf(Instruction &sum) {
  SmallVector<Value *> terms, pending(sum.operand_values());
  while (!pending.empty()) {
    Value *next = pending.pop_back_val();
    if (isPartOfSum(next))
      append_range(pending, cast<User>(next)->operand_values());
    else
      terms.push_back(next);
  }
  return terms;
}

bool gatherProducts(Instruction &sum) {
  SmallVector<Value *> terms = termsOf(sum);
  using Factors = std::tuple<Value *, Value *, int>;
  MapVector<Factors, std::array<Value **, 4>> products;
  for (Value *&term : terms) {
    if (!match(term, m_Mul(m_Value(), m_Value()))) continue;
    const std::optional<Byte> left = byteOf(cast<User>(term)->getOperand(0));
    const std::optional<Byte> right = byteOf(cast<User>(term)->getOperand(1));
    if (!left || !right || left->position != right->position || left->isSigned != right->isSigned) continue;
    const Factors swapped = {right->word, left->word, left->isSigned};
    products[products.contains(swapped) ? swapped : Factors(left->word, right->word, left->isSigned)][left->position] =
        &term;
  }
  IRBuilder<> builder(&sum);
  bool found = false;
  for (const auto &[factors, four] : products) {
    if (is_contained(four, nullptr)) continue;
    const auto [left, right, isSigned] = factors;
    for (Value **term : four) *term = nullptr;
    *four.front() = ir::callOperation(builder, isSigned ? Op::SDot4 : Op::UDot4, sum.getType(), {left, right});
    found = true;
  }
  if (!found) return false;
  Value *total = nullptr;
  for (Value *term : terms)
    if (term) total = total ? builder.CreateAdd(total, term) : term;
  sum.replaceAllUsesWith(total);
  return true;
}

} // namespace

bool findDotProducts(Module &module, Context &context) {
  if (!context.target.has(Feature::DotProducts) || !context.options.optimize) return false;
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction *sum : ir::instructionsOf<Instruction>(module))
    if (isSum(sum) && !isPartOfSum(sum) && gatherProducts(*sum)) replaced.emplace_back(sum);
  const bool changed = !replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  return changed;
}

} // namespace unpoint::lower
