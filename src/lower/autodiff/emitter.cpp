#include "lower/autodiff/emitter.h"

#include "ir/markers.h"
#include "ir/operations.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

/// A scope marks these swaps, because unlike metadata it survives every pass.
SyncScope::ID scopeOfSwaps(LLVMContext &llvm) { return llvm.getOrInsertSyncScopeID("unpoint.adjoint"); }

} // namespace

bool isSwapOfAdjoint(const Instruction &instruction) {
  return getAtomicSyncScopeID(&instruction) == scopeOfSwaps(instruction.getContext());
}

void keepRolled(BasicBlock &latch) {
  LLVMContext &llvm = latch.getContext();
  MDNode *hint = MDNode::get(llvm, MDString::get(llvm, "llvm.loop.unroll.disable"));
  latch.getTerminator()->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(llvm, nullptr, {}, hint));
}

Value *both(Value *one, Value *other, IRBuilderBase &builder) {
  if (one && other) return builder.CreateLogicalAnd(one, other);
  return one ? one : other;
}

Emitter::Emitter(LLVMContext &llvm, bool isLastDerivative) : builder(llvm), isLastDerivative(isLastDerivative) {
  FastMathFlags flags;
  flags.setNoSignedZeros();
  flags.setAllowContract();
  builder.setFastMathFlags(flags);
}

void Emitter::moveTo(Instruction &before, const Instruction *source) {
  builder.SetInsertPoint(&before);
  builder.SetCurrentDebugLocation(source ? source->getDebugLoc() : DebugLoc());
}

Value *Emitter::scale(Value *derivative, Value *factor, bool absorbsInfinity) {
  if (!factor) return derivative;
  const auto *constant = dyn_cast<ConstantFP>(factor);
  if (!absorbsInfinity || (constant && constant->getValueAPF().isFinite()))
    return builder.CreateFMul(derivative, factor);
  Value *zero = ConstantFP::getZero(factor->getType());
  Value *isZero = builder.CreateFCmpOEQ(derivative, zero);
  if (isLastDerivative) return builder.CreateSelect(isZero, zero, builder.CreateFMul(derivative, factor));
  // A zero has a derivative of its own, which needs the factor wherever that is a number.
  Value *isAbsorbed = builder.CreateAnd(isZero, builder.createIsFPClass(factor, fcInf | fcNan));
  return builder.CreateFMul(derivative, builder.CreateSelect(isAbsorbed, zero, factor));
}

Value *Emitter::load(const Place &place) {
  Value *value = builder.CreateAlignedLoad(place.type, place.pointer, place.alignment);
  return place.exists ? builder.CreateSelect(place.exists, value, Constant::getNullValue(place.type)) : value;
}

void Emitter::store(const Place &place, Value *value) {
  runOnlyIf(place.exists, *builder.CreateAlignedStore(value, place.pointer, place.alignment));
}

Align Emitter::alignmentForAtomic(const Place &place) {
  const Align size(place.type->getScalarSizeInBits() / 8);
  if (place.alignment >= size) return place.alignment;
  Value *rest = builder.CreateAnd(builder.CreatePtrToInt(place.pointer, builder.getInt64Ty()), size.value() - 1);
  trapIf(both(place.exists, builder.CreateIsNotNull(rest), builder),
         "several invocations may share this float, so its gradient needs it aligned to its size");
  return size;
}

Value *Emitter::swap(const Place &place, Value *value) {
  const Align alignment = alignmentForAtomic(place);
  Instruction *old = builder.CreateAtomicRMW(AtomicRMWInst::Xchg, place.pointer, value, alignment,
                                             AtomicOrdering::Monotonic, scopeOfSwaps(builder.getContext()));
  runOnlyIf(place.exists, *old);
  return old;
}

Value *Emitter::take(const Place &place) {
  if (!place.type->isDoubleTy()) return swap(place, Constant::getNullValue(place.type));
  // Atomics have 32 bits. Whoever gets the high word, which is zero only if the number is all but zero, gets the low
  // one.
  Type *word = builder.getInt32Ty();
  const Align alignment = commonAlignment(place.alignment, 4);
  Value *upper = builder.CreateConstInBoundsGEP1_32(word, place.pointer, 1);
  Value *high = swap({upper, place.exists, word, alignment}, builder.getInt32(0));
  Value *low = swap({place.pointer, builder.CreateIsNotNull(high), word, alignment}, builder.getInt32(0));
  Type *wide = builder.getInt64Ty();
  return builder.CreateBitCast(
      builder.CreateOr(builder.CreateShl(builder.CreateZExt(high, wide), 32), builder.CreateZExt(low, wide)),
      place.type);
}

void Emitter::add(const Place &place, Value *value, bool isAtomic) {
  if (!isAtomic) return store(place, builder.CreateFAdd(load(place), value));
  // An atomic sum of floats is a loop, and many derivatives are zero.
  const Align alignment = alignmentForAtomic(place);
  Value *isNeeded = isLastDerivative ? builder.CreateFCmpUNE(value, ConstantFP::getZero(place.type)) : nullptr;
  runOnlyIf(both(place.exists, isNeeded, builder),
            *builder.CreateAtomicRMW(AtomicRMWInst::FAdd, place.pointer, value, alignment, AtomicOrdering::Monotonic));
}

Value *Emitter::exchange(Op op, Value *value, Value *sourceLane) {
  Type *word = sourceLane ? builder.getInt32Ty() : builder.getFloatTy();
  SmallVector<Value *, 2> arguments = {builder.CreateBitCast(builder.CreateFPCast(value, builder.getFloatTy()), word)};
  if (sourceLane) arguments.push_back(sourceLane);
  Value *result = builder.CreateBitCast(ir::callOperation(builder, op, word, arguments), builder.getFloatTy());
  return builder.CreateFPCast(result, value->getType());
}

void Emitter::expectZero(Value *derivative) {
  Value *zero = Constant::getNullValue(derivative->getType());
  trapIf(builder.CreateCmp(zero->getType()->isIntegerTy() ? CmpInst::ICMP_NE : CmpInst::FCMP_UNE, derivative, zero),
         "a float that has a derivative is used through its bits");
}

void Emitter::trapIf(Value *condition, StringRef message) {
  runOnlyIf(condition, *ir::markTrap(builder, ir::escapeTrapMessage(message)));
}

void Emitter::trapAtEndIf(Value *condition, const std::string &message) {
  const auto [trap, isNew] = lateTraps.try_emplace(message, nullptr, builder.getCurrentDebugLocation());
  AllocaInst *&isDue = trap->second.isDue;
  if (isNew) {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    isDue = IRBuilder<>(&entry, entry.begin()).CreateAlloca(builder.getInt1Ty());
    IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca()).CreateStore(builder.getFalse(), isDue);
  }
  builder.CreateStore(builder.CreateOr(builder.CreateLoad(builder.getInt1Ty(), isDue), condition), isDue);
}

void Emitter::runOnlyIf(Value *condition, Instruction &instruction) {
  if (condition) conditional.emplace_back(condition, &instruction);
}

void Emitter::finish() {
  for (const auto &[message, trap] : lateTraps) {
    for (BasicBlock &block : *trap.isDue->getFunction()) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      builder.SetCurrentDebugLocation(trap.position);
      trapIf(builder.CreateLoad(builder.getInt1Ty(), trap.isDue), message);
    }
  }
  // From the last on, so that each split moves few instructions.
  for (const auto &[condition, instruction] : reverse(conditional)) {
    const bool stops = ir::trapMessageAt(*instruction).has_value();
    BasicBlock *before = instruction->getParent();
    Instruction *end = SplitBlockAndInsertIfThen(condition, instruction, stops);
    if (!instruction->use_empty()) {
      PHINode *result = PHINode::Create(instruction->getType(), 2, "", instruction->getIterator());
      instruction->replaceAllUsesWith(result);
      result->addIncoming(instruction, end->getParent());
      result->addIncoming(Constant::getNullValue(result->getType()), before);
    }
    instruction->moveBefore(end->getIterator());
  }
  conditional.clear();
}

} // namespace unpoint::lower::autodiff
