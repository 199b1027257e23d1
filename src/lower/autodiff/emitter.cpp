#include "lower/autodiff/emitter.h"

#include "ir/markers.h"
#include "ir/operations.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {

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

void Emitter::add(const Place &place, Value *value, bool isAtomic) {
  if (!isAtomic) return store(place, builder.CreateFAdd(load(place), value));
  // An atomic sum of floats is a loop, and many derivatives are zero.
  Value *isNeeded = isLastDerivative ? builder.CreateFCmpUNE(value, ConstantFP::getZero(place.type)) : nullptr;
  if (place.exists) isNeeded = isNeeded ? builder.CreateLogicalAnd(place.exists, isNeeded) : place.exists;
  runOnlyIf(isNeeded, *builder.CreateAtomicRMW(AtomicRMWInst::FAdd, place.pointer, value, place.alignment,
                                               AtomicOrdering::Monotonic));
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

void Emitter::runOnlyIf(Value *condition, Instruction &instruction) {
  if (condition) conditional.emplace_back(condition, &instruction);
}

void Emitter::finish() {
  // From the last on, so that each split moves few instructions.
  for (const auto &[condition, instruction] : reverse(conditional)) {
    const bool stops = ir::trapMessageAt(*instruction).has_value();
    instruction->moveBefore(SplitBlockAndInsertIfThen(condition, instruction, stops)->getIterator());
  }
  conditional.clear();
}

} // namespace unpoint::lower::autodiff
