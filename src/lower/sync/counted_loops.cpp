#include "lower/sync/counted_loops.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace unpoint::lower {
namespace {

/// The conditions any of which, by being `truth`, makes this one so.
void addSufficient(Value *condition, bool truth, SmallVectorImpl<Value *> &parts) {
  Value *left = nullptr;
  Value *right = nullptr;
  if (match(condition, m_Not(m_Value(left)))) return addSufficient(left, !truth, parts);
  if (!(truth ? match(condition, m_LogicalOr(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))))
    return parts.push_back(condition);
  addSufficient(left, truth, parts);
  addSufficient(right, truth, parts);
}

/// What each turn adds to the value, or subtracts. Null unless that is a constant.
const APInt *stepOf(Value *value, const Cycle &cycle, const BasicBlock &latch) {
  const APInt *step = nullptr;
  while (match(value, m_ZExtOrSExt(m_Value(value))) || match(value, m_Add(m_Value(value), m_Constant()))) {
  }
  if (const auto *ticket = dyn_cast<AtomicRMWInst>(value); ticket && cycle.contains(ticket->getParent())) {
    const bool counts = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, ticket->getOperation());
    return counts && match(ticket->getValOperand(), m_APInt(step)) ? step : nullptr;
  }
  const auto *variable = dyn_cast<PHINode>(value);
  if (!variable || variable->getParent() != cycle.getHeader()) return nullptr;
  return match(variable->getIncomingValueForBlock(&latch), m_Add(m_Specific(variable), m_APInt(step))) ? step : nullptr;
}

} // namespace

SmallVector<Value *> exitConditions(const Cycle &cycle, const BasicBlock &block) {
  SmallVector<Value *> conditions;
  for (const auto [index, target] : enumerate(successors(&block)))
    if (!cycle.contains(target) && !isa<UnreachableInst>(target->getTerminator()))
      addSufficient(block.getTerminator()->getOperand(0), index == 0, conditions);
  return conditions;
}

bool isCounted(const Cycle &cycle, const BasicBlock &latch, const DominatorTree &dominators) {
  const auto comparesCounter = [&](const Value *condition) {
    const auto *comparison = dyn_cast<ICmpInst>(condition);
    return comparison && any_of(comparison->operands(), [&](Value *operand) {
             // An even step may pass over the one value that ends the loop.
             const APInt *step = stepOf(operand, cycle, latch);
             return step && (comparison->isRelational() ? !step->isZero() : (*step)[0]);
           });
  };
  return any_of(cycle.blocks(), [&](const BasicBlock *block) {
    return dominators.dominates(block, &latch) && any_of(exitConditions(cycle, *block), comparesCounter);
  });
}

} // namespace unpoint::lower
