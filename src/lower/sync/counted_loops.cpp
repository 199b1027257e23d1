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

bool isInvariant(const Value *value, const Cycle &cycle) {
  const auto *instruction = dyn_cast<Instruction>(value);
  return !instruction || !cycle.contains(instruction->getParent());
}

/// The instruction that moves the value on in each iteration, by its last operand, which the loop does not change.
const Instruction *stepOf(Value *value, const Cycle &cycle, const BasicBlock &latch) {
  const auto steps = [&](const Value *next) {
    const auto *step = dyn_cast<Instruction>(next);
    return step && cycle.contains(step->getParent()) && step->getNumOperands() == 2 &&
           is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::FAdd, Instruction::FSub,
                                   Instruction::GetElementPtr, Instruction::AtomicRMW},
                                  step->getOpcode()) &&
           isInvariant(step->getOperand(1), cycle);
  };
  while (isa<ZExtInst, SExtInst>(value) || (steps(value) && !isa<AtomicRMWInst>(value)))
    value = cast<User>(value)->getOperand(0);
  if (const auto *ticket = dyn_cast<AtomicRMWInst>(value))
    return steps(ticket) && is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, ticket->getOperation()) ? ticket
                                                                                                           : nullptr;
  const auto *variable = dyn_cast<PHINode>(value);
  if (!variable || variable->getParent() != cycle.getHeader()) return nullptr;
  const Value *next = variable->getIncomingValueForBlock(&latch);
  return steps(next) && cast<User>(next)->getOperand(0) == variable ? cast<Instruction>(next) : nullptr;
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
    const auto *comparison = dyn_cast<CmpInst>(condition);
    return comparison && any_of(comparison->operands(), [&](Value *operand) {
             const Instruction *step = stepOf(operand, cycle, latch);
             if (!step || match(step->getOperand(1), m_Zero())) return false;
             // An even step may pass over the one value that ends the loop. A pointer that does has left its array.
             const auto *stride = dyn_cast<ConstantInt>(step->getOperand(1));
             return !comparison->isEquality() || isa<GetElementPtrInst>(step) || (stride && stride->getValue()[0]);
           });
  };
  return any_of(cycle.blocks(), [&](const BasicBlock *block) {
    return dominators.dominates(block, &latch) && any_of(exitConditions(cycle, *block), comparesCounter);
  });
}

} // namespace unpoint::lower
