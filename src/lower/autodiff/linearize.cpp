#include "lower/autodiff/linearize.h"

#include "ir/operations.h"
#include "ir/reconvergence.h"
#include "lower/autodiff/linearizer.h"
#include "lower/autodiff/probe.h"
#include "lower/autodiff/replay.h"
#include "lower/autodiff/rules.h"
#include "lower/autodiff/shortcuts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

using Kind = Step::Kind;

constexpr StringLiteral stopAdvice =
    "pass it through unpoint_stop_gradient first, and give the result a slope of your own";

bool waits(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return isBarrier(instruction) || (call && call->getCalledOperand()->getName() == ir::reconvergenceMarker);
}

/// A slope may be as approximate as the instruction, but must be right about infinities.
FastMathFlags slopeFlags(const Instruction &instruction, FastMathFlags flags) {
  if (!isa<FPMathOperator>(instruction)) return flags;
  flags.setApproxFunc(instruction.hasApproxFunc());
  flags.setAllowReciprocal(instruction.hasAllowReciprocal());
  return flags;
}

/// -1 where a move has changed the float's sign, else 1.
Value *signChange(Instruction &result, const BitMove &move, const Lane &source, IRBuilderBase &builder) {
  const auto bitOf = [&](Value *bits, unsigned bit) {
    return builder.CreateTrunc(builder.CreateLShr(bits, bit), builder.getInt1Ty());
  };
  const unsigned sign = source.bit + source.width() - 1;
  Value *differs = builder.CreateXor(bitOf(move.operand, sign), bitOf(&result, sign + move.shift));
  return builder.CreateSelect(differs, ConstantFP::get(source.type, -1), ConstantFP::get(source.type, 1));
}

bool isFinalResult(const Touch &touch, const Accesses &accesses) {
  const auto overwrites = [&](const Touch *other) {
    return isa<StoreInst>(other->at) && accesses.comesBackTo(*other, touch);
  };
  return touch.writes() && touch.reachesOnly(ir::Memory::Buffer) &&
         none_of(touch.regions, [&](const Region *region) { return any_of(accesses.writersOf(*region), overwrites); });
}

} // namespace

Linearizer::Linearizer(const Kernel &kernel, Shadows &shadows, Emitter &emitter)
    : kernel(kernel), shadows(shadows), emitter(emitter), builder(emitter.builder), lanes(kernel),
      activity(kernel, lanes), uniformity(kernel), claims(kernel, emitter), pieceCount(kernel, emitter) {}

LinearProgram Linearizer::run(Shadows &ofProbe) {
  checkNamedBuffers();
  warnOfShortcuts(kernel, activity);
  DenseMap<const Instruction *, ir::Unsupported> obstacles;
  if (kernel.isReplay) obstacles = obstaclesToReplay(kernel, lanes, activity);
  for (Instruction *instruction : kernel.order.instructions()) {
    if (instruction->isTerminator() || isa<AllocaInst>(instruction)) continue;
    current = instruction;
    const bool isPhi = isa<PHINode>(instruction);
    emitter.moveTo(isPhi ? *instruction->getParent()->getFirstNonPHIIt() : *instruction->getNextNode(), instruction);
    if (const auto obstacle = obstacles.find(instruction); obstacle != obstacles.end()) refuse(obstacle->second);
    visit(*instruction);
  }
  pieceCount.check();
  addProbe(kernel, lanes, program, ofProbe, emitter);
  if (kernel.isReverse) guardUnusedResults();
  return std::move(program);
}

Step &Linearizer::add(Kind kind) {
  return program.steps.emplace_back(Step{.kind = kind, .at = current, .next = &*builder.GetInsertPoint()});
}

void Linearizer::addTerm(Step &step, Value *value, const Lane &lane, Term term) {
  if (!activity.isActive(*value)) return;
  term.node = {value, lane.bit, lane.type};
  step.terms.push_back(term);
}

void Linearizer::refuse(const ir::Unsupported &error) { ir::markUnsupported(builder, error); }

void Linearizer::refuseBits() {
  refuse({"cannot differentiate a float that is used through its bits", stopAdvice.str()});
}

bool Linearizer::refuseIfAmbiguous() {
  if (!lanes.isAmbiguous(*current)) return false;
  refuse({"cannot differentiate bytes that may hold floats of two sizes", "copy each member by itself"});
  return true;
}

void Linearizer::visit(Instruction &instruction) {
  if (const Type *type = instruction.getType();
      type->isFloatingPointTy() && type->getScalarSizeInBits() > 64 && activity.isActive(instruction))
    return refuse({"cannot differentiate a 'long double'", "use 'double'"});
  if (const Touch *touch = kernel.accesses.at(instruction)) {
    if (touch->reads()) visitRead(*touch);
    if (touch->writes()) visitWrite(*touch);
    return;
  }
  if (waits(instruction)) return void(add(Kind::Wait));
  const bool isActive = activity.isActive(instruction);
  if (!isActive && !activity.isActive(instruction, Activity::Bits)) return;
  const SmallVector<BitMove, 2> moves = bitMovesOf(instruction);
  checkLostDerivatives(instruction, moves);
  if (!isActive || refuseIfAmbiguous()) return;

  if (auto *phi = dyn_cast<PHINode>(&instruction)) return visitPhi(*phi);
  if (const Rule *rule = ruleFor(instruction)) {
    const IRBuilderBase::FastMathFlagGuard restore(builder);
    builder.setFastMathFlags(slopeFlags(instruction, builder.getFastMathFlags()));
    Step &step = add(Kind::Sum);
    step.result = {&instruction, 0, instruction.getType()};
    for (const auto &[operand, factor, condition] : buildSlopes(*rule, instruction, builder))
      addTerm(step, operand, {0, operand->getType()}, {Node(), factor, condition, isSingular(*rule)});
    return;
  }
  const std::optional<Op> op = ir::operationCalledBy(instruction);
  if (op && visitSubgroupOperation(cast<CallInst>(instruction), *op)) return;
  if (!instruction.getType()->isFloatingPointTy() || !isa<CallInst, ExtractValueInst>(instruction))
    return visitMoves(instruction, moves);
  refuse({"the derivative of this operation is not known", "pass its operands through unpoint_stop_gradient"});
}

void Linearizer::visitPhi(PHINode &phi) {
  for (const Lane &lane : lanes.of(phi)) {
    Merge &merge = program.merges.emplace_back();
    merge.result = {&phi, lane.bit, lane.type};
    for (const Use &incoming : phi.incoming_values())
      if (activity.isActive(*incoming))
        merge.incoming[phi.getIncomingBlock(incoming)] = {incoming, lane.bit, lane.type};
  }
}

bool Linearizer::visitSubgroupOperation(CallInst &call, Op op) {
  const auto apply = [&](Op other, Type *type, ArrayRef<Value *> arguments = {}) {
    return ir::callOperation(builder, other, type, arguments);
  };
  Type *word = builder.getInt32Ty();
  // One lane's value is the sum over all, if the others give nothing.
  Value *gives = op == Op::SubgroupFirst ? apply(Op::SubgroupElect, builder.getInt1Ty()) : nullptr;
  if (op == Op::SubgroupFMin || op == Op::SubgroupFMax) {
    Value *self = apply(Op::SubgroupLane, word, {builder.getInt32(0)});
    Value *bid = builder.CreateSelect(builder.CreateFCmpOEQ(call.getArgOperand(0), &call), self, builder.getInt32(-1));
    gives = builder.CreateICmpEQ(apply(Op::SubgroupUMin, word, {bid}), self);
  }
  if (!gives && op != Op::SubgroupFAdd && op != Op::SubgroupPrefixFAdd && op != Op::SubgroupShuffle) return false;
  for (const Lane &lane : lanes.of(call)) {
    Step &step = add(Kind::Sum);
    step.result = {&call, lane.bit, lane.type};
    step.exchange = gives ? Op::SubgroupFAdd : op;
    if (op == Op::SubgroupShuffle) step.sourceLane = call.getArgOperand(1);
    addTerm(step, call.getArgOperand(0), lane, {.condition = gives});
  }
  return true;
}

void Linearizer::visitMoves(Instruction &instruction, ArrayRef<BitMove> moves) {
  auto *choice = dyn_cast<SelectInst>(&instruction);
  for (const Lane &lane : lanes.of(instruction)) {
    if (isMadeOfBits(lane, moves)) continue;
    Step &step = add(Kind::Sum);
    step.result = {&instruction, lane.bit, lane.type};
    for (const BitMove &move : moves) {
      const std::optional<Lane> source = move.sourceOf(lane);
      if (!source) continue;
      Term term;
      if (!move.keepsSignOf(*source)) term.factor = signChange(instruction, move, *source, builder);
      if (choice)
        term.condition = &move == moves.begin() ? choice->getCondition() : builder.CreateNot(choice->getCondition());
      addTerm(step, move.operand, *source, term);
    }
  }
}

/// Both modes check where a float's bits may be taken apart, and reverse mode also where they become a float again.
void Linearizer::checkLostDerivatives(Instruction &instruction, ArrayRef<BitMove> moves) {
  if (!activity.isActive(instruction, Activity::Bits)) return;
  for (const BitMove &move : moves) {
    for (const Lane &lane : lanes.of(*move.operand)) {
      if (!move.mangles(lane) || !activity.isVaried(*move.operand)) continue;
      if (lane.isCertain) return refuseBits();
      Step &check = add(Kind::ExpectZero);
      check.isForProbe = kernel.isReverse;
      addTerm(check, move.operand, lane);
    }
  }
  if (!kernel.isReverse || instruction.getType()->isFloatingPointTy()) return;
  for (const Lane &lane : lanes.of(instruction))
    if (isMadeOfBits(lane, moves)) addTerm(add(Kind::ExpectZero), &instruction, lane);
}

/// A result that the kernel throws away may be infinite without harm, as in `x > 0 ? y * log(x) : 0`. Its adjoint is
/// zero, and must stay so. Only what is always used can do without that test.
void Linearizer::guardUnusedResults() {
  DenseMap<const Value *, SmallVector<const Value *, 2>> alwaysUses;
  SetVector<const Value *> used;
  const auto note = [&](const Value *user, const Node &node, const BasicBlock *place) {
    if (kernel.postDominators.dominates(place, cast<Instruction>(node.value)->getParent()))
      alwaysUses[user].push_back(node.value);
  };
  // What a block hands to a phi is always used only if it hands that on whichever way it goes.
  DenseMap<std::pair<const BasicBlock *, const Value *>, SmallPtrSet<const BasicBlock *, 2>> handedTo;
  for (const Merge &merge : program.merges)
    for (const auto &[block, node] : merge.incoming)
      handedTo[{block, node.value}].insert(cast<PHINode>(merge.result.value)->getParent());
  for (const Merge &merge : program.merges)
    for (const auto &[block, node] : merge.incoming)
      if (handedTo[{block, node.value}].size() == succ_size(block)) note(merge.result.value, node, block);
  for (const Step &step : program.steps) {
    // A singular function can hide an infinite operand, as `exp` does.
    for (const Term &term : step.terms)
      if (!term.condition && !term.absorbsInfinity) note(step.at, term.node, step.at->getParent());
    if (const Touch *touch = kernel.accesses.at(*step.at); touch && isFinalResult(*touch, kernel.accesses))
      used.insert(step.at);
  }
  for (size_t next = 0; next < used.size(); ++next) used.insert_range(alwaysUses.lookup(used[next]));
  for (Step &step : program.steps)
    for (Term &term : step.terms) term.absorbsInfinity |= !used.contains(step.at);
}

LinearProgram linearize(const Kernel &kernel, Shadows &shadows, Shadows &ofProbe, Emitter &emitter) {
  return Linearizer(kernel, shadows, emitter).run(ofProbe);
}

} // namespace unpoint::lower::autodiff
