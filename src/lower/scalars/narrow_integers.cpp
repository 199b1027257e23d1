#include "lower/scalars/narrow_integers.h"

#include "lower/analyses.h"
#include "lower/scalars/legal_types.h"
#include "lower/scalars/term.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool isWide(const Value &value) {
  return value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() > wordBits;
}

/// The values that each wide integer of a function can take. One sweep finds them; loops get LLVM's deeper analyses.
class Ranges {
public:
  explicit Ranges(Function &function) : function(function) {}

  ConstantRange of(Value *value) const {
    if (const auto found = known.find(value); found != known.end()) return found->second;
    const unsigned width = value->getType()->getIntegerBitWidth();
    if (!isa<ConstantInt>(value) && (isWide(*value) || isa<Constant>(value))) return ConstantRange::getFull(width);
    return computeConstantRangeIncludingKnownBits(value, false, function.getDataLayout());
  }

  void learn(Instruction &instruction) {
    ConstantRange range = fromOperands(instruction);
    if (carriesLoopValue(instruction)) range = range.intersectWith(fromLoop(instruction));
    // No value at all means undefined behaviour, from which nothing is to be gained.
    if (!range.isEmptySet()) known.try_emplace(&instruction, range);
  }

private:
  ConstantRange fromOperands(Instruction &instruction) const {
    const unsigned width = instruction.getType()->getIntegerBitWidth();
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    if (isa<ZExtInst, SExtInst, TruncInst>(instruction))
      return operand(0).castOp(cast<CastInst>(instruction).getOpcode(), width);
    if (auto *binary = dyn_cast<BinaryOperator>(&instruction)) {
      const auto *checked = dyn_cast<OverflowingBinaryOperator>(binary);
      return checked ? operand(0).overflowingBinaryOp(binary->getOpcode(), operand(1), checked->getNoWrapKind())
                     : operand(0).binaryOp(binary->getOpcode(), operand(1));
    }
    if (isa<SelectInst>(instruction)) return operand(1).unionWith(operand(2));
    if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
      return ConstantRange::intrinsic(extreme->getIntrinsicID(), {operand(0), operand(1)});
    if (!isa<PHINode>(instruction)) return ConstantRange::getFull(width);
    ConstantRange range = ConstantRange::getEmpty(width);
    for (Value *incoming : instruction.operands()) range = range.unionWith(of(incoming));
    return range;
  }

  /// Whether this is a phi with an input from further on, or such an input.
  bool carriesLoopValue(Instruction &instruction) {
    const bool comesBack = awaited.contains(&instruction);
    seen.insert(&instruction);
    if (!isa<PHINode>(instruction)) return comesBack;
    bool waits = false;
    for (Value *incoming : instruction.operands()) {
      if (!isa<Instruction>(incoming) || seen.contains(incoming)) continue;
      awaited.insert(incoming);
      waits = true;
    }
    return comesBack || waits;
  }

  ConstantRange fromLoop(Instruction &instruction) {
    if (!analyses) analyses.emplace();
    ScalarEvolution &evolution = analyses->functions.getResult<ScalarEvolutionAnalysis>(function);
    const SCEV *formula = evolution.getSCEV(&instruction);
    LazyValueInfo &branches = analyses->functions.getResult<LazyValueAnalysis>(function);
    return evolution.getUnsignedRange(formula)
        .intersectWith(evolution.getSignedRange(formula))
        .intersectWith(branches.getConstantRange(&instruction, instruction.getNextNode(), false));
  }

  Function &function;
  DenseMap<Value *, ConstantRange> known;
  DenseSet<Value *> seen;
  DenseSet<Value *> awaited;
  std::optional<Analyses> analyses;
};

/// A number of whole words that holds some values, and how to extend it.
struct Fit {
  unsigned width;
  bool isSigned;
};

Fit fitOf(const ConstantRange &range, std::optional<bool> isSigned = std::nullopt) {
  const Fit asUnsigned = {static_cast<unsigned>(alignTo(std::max(range.getActiveBits(), 1U), wordBits)), false};
  const Fit asSigned = {static_cast<unsigned>(alignTo(range.getMinSignedBits(), wordBits)), true};
  return isSigned.value_or(asSigned.width < asUnsigned.width) ? asSigned : asUnsigned;
}

/// In how few words an instruction can work.
std::optional<Fit> fitOf(Instruction &instruction, const Ranges &ranges) {
  const auto operand = [&](unsigned index) { return ranges.of(instruction.getOperand(index)); };
  const auto both = [&] { return operand(0).unionWith(operand(1)); };
  const auto ifCountFits = [&](Fit fit) {
    return operand(1).getUnsignedMax().ult(fit.width) ? std::optional(fit) : std::nullopt;
  };
  switch (instruction.getOpcode()) {
  // The low bits of these depend on low bits only, so it is enough that the result fits.
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Select:
  case Instruction::PHI: return fitOf(ranges.of(&instruction));
  case Instruction::Shl: return ifCountFits(fitOf(ranges.of(&instruction)));
  case Instruction::LShr: return ifCountFits(fitOf(operand(0), false));
  case Instruction::AShr: return ifCountFits(fitOf(operand(0)));
  case Instruction::UDiv:
  case Instruction::URem: return fitOf(both(), false);
  case Instruction::SDiv:
  case Instruction::SRem: {
    // The most negative number over -1 overflows, so what the quotient can be must fit as well.
    return fitOf(both().unionWith(operand(0).sdiv(operand(1))));
  }
  case Instruction::ICmp: return fitOf(both());
  case Instruction::UIToFP: return fitOf(operand(0), false);
  case Instruction::SIToFP: return fitOf(operand(0));
  default: return isa<MinMaxIntrinsic>(instruction) ? std::optional(fitOf(both())) : std::nullopt;
  }
}

Instruction::BinaryOps unsignedForm(Instruction::BinaryOps opcode) {
  if (opcode == Instruction::SDiv) return Instruction::UDiv;
  if (opcode == Instruction::SRem) return Instruction::URem;
  return opcode == Instruction::AShr ? Instruction::LShr : opcode;
}

/// Extension by the sign keeps both orders. Extension by zeros makes the signed order the unsigned one.
Value *narrowed(Instruction &instruction, Fit fit, IRBuilderBase &builder) {
  const auto operand = [&](unsigned index) { return Term(builder, instruction.getOperand(index)).resize(fit.width); };
  const auto order = [&](CmpInst::Predicate predicate) {
    return fit.isSigned ? predicate : ICmpInst::getUnsignedPredicate(predicate);
  };
  if (isa<CastInst>(instruction))
    return builder.CreateCast(fit.isSigned ? Instruction::SIToFP : Instruction::UIToFP, operand(0),
                              instruction.getType());
  if (isa<SelectInst>(instruction)) {
    const Term ifTrue = operand(1);
    return Term(builder, instruction.getOperand(0)).choose(ifTrue, operand(2));
  }
  const Term left = operand(0);
  if (auto *compare = dyn_cast<ICmpInst>(&instruction)) return left.compare(order(compare->getPredicate()), operand(1));
  if (auto *binary = dyn_cast<BinaryOperator>(&instruction))
    return left.binary(fit.isSigned ? binary->getOpcode() : unsignedForm(binary->getOpcode()), operand(1));
  const CmpInst::Predicate predicate = order(cast<MinMaxIntrinsic>(instruction).getPredicate());
  const bool least = ICmpInst::isLT(predicate);
  if (CmpInst::isSigned(predicate)) return left.intrinsic(least ? Intrinsic::smin : Intrinsic::smax, operand(1));
  return left.intrinsic(least ? Intrinsic::umin : Intrinsic::umax, operand(1));
}

/// Its inputs are cut only at the end, when those that are narrowed themselves need no instruction for it.
struct NarrowedPhi {
  PHINode *wide;
  PHINode *narrow;
};

void complete(const NarrowedPhi &phi, IRBuilderBase &builder) {
  for (BasicBlock *block : phi.wide->blocks()) {
    builder.SetInsertPoint(block->getTerminator());
    phi.narrow->setIncomingValueForBlock(
        block, builder.CreateTrunc(phi.wide->getIncomingValueForBlock(block), phi.narrow->getType()));
  }
  phi.wide->eraseFromParent();
}

std::vector<std::pair<Instruction *, Fit>> plan(Function &function) {
  std::vector<std::pair<Instruction *, Fit>> steps;
  Ranges ranges(function);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    for (Instruction &instruction : *block) {
      if (isWide(instruction)) ranges.learn(instruction);
      const Value &worked =
          isa<ICmpInst, UIToFPInst, SIToFPInst>(instruction) ? *instruction.getOperand(0) : instruction;
      if (!isWide(worked)) continue;
      const std::optional<Fit> fit = fitOf(instruction, ranges);
      if (fit && fit->width < worked.getType()->getIntegerBitWidth()) steps.emplace_back(&instruction, *fit);
    }
  }
  return steps;
}

} // namespace

bool narrowIntegers(Function &function) {
  const auto steps = plan(function);
  IRBuilder<InstSimplifyFolder> builder(function.getContext(), InstSimplifyFolder(function.getDataLayout()));
  SmallVector<NarrowedPhi> phis;
  for (const auto &[instruction, fit] : steps) {
    builder.SetInsertPoint(instruction);
    Value *result = nullptr;
    if (auto *phi = dyn_cast<PHINode>(instruction)) {
      // Given true inputs at once, since the folder looks at them.
      PHINode *narrow = builder.CreatePHI(builder.getIntNTy(fit.width), phi->getNumIncomingValues());
      for (const auto [block, value] : zip_equal(phi->blocks(), phi->incoming_values())) {
        builder.SetInsertPoint(block->getTerminator());
        narrow->addIncoming(builder.CreateTrunc(value, narrow->getType()), block);
      }
      phis.push_back({phi, narrow});
      builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
      result = narrow;
    } else {
      result = narrowed(*instruction, fit, builder);
    }
    if (isa<Instruction>(result) && !result->hasName()) result->takeName(instruction);
    if (isWide(*instruction)) result = builder.CreateIntCast(result, instruction->getType(), fit.isSigned);
    instruction->replaceAllUsesWith(result);
    if (!isa<PHINode>(instruction)) instruction->eraseFromParent();
  }
  for (const NarrowedPhi &phi : phis) complete(phi, builder);
  return !steps.empty();
}

} // namespace unpoint::lower
