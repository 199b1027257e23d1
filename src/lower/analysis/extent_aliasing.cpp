#include "lower/analysis/extent_aliasing.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned offsetBits = 64;

const Value *baseOf(const Value *pointer) {
  for (unsigned depth = 0; depth < MaxLookupSearchDepth && isa<GEPOperator>(pointer); ++depth)
    pointer = cast<GEPOperator>(pointer)->getPointerOperand();
  return pointer;
}

ConstantRange rangeOf(const Value *index, const Instruction *at, AssumptionCache &assumptions) {
  if (isa<ZExtInst, SExtInst>(index)) {
    const auto *widened = cast<CastInst>(index);
    return rangeOf(widened->getOperand(0), at, assumptions)
        .castOp(widened->getOpcode(), index->getType()->getIntegerBitWidth());
  }
  return computeConstantRange(index, false, true, &assumptions, at);
}

/// The bytes of `base` that an access may touch.
ConstantRange extentOf(const MemoryLocation &access, const Value *base, const DataLayout &layout,
                       AssumptionCache &assumptions) {
  if (!access.Size.hasValue() || access.Size.isZero()) return ConstantRange::getFull(offsetBits);
  ConstantRange extent(APInt(offsetBits, 0), APInt(offsetBits, access.Size.getValue()));
  for (const Value *pointer = access.Ptr; pointer != base;) {
    const auto *step = cast<GEPOperator>(pointer);
    SmallMapVector<Value *, APInt, 4> strides;
    APInt fixed(offsetBits, 0);
    if (!step->collectOffset(layout, offsetBits, strides, fixed)) return ConstantRange::getFull(offsetBits);
    extent = extent.add(fixed);
    for (const auto &[index, stride] : strides)
      extent =
          extent.add(rangeOf(index, dyn_cast<Instruction>(step), assumptions).sextOrTrunc(offsetBits).multiply(stride));
    pointer = step->getPointerOperand();
  }
  return extent;
}

} // namespace

AliasResult ExtentAliasing::Result::alias(const MemoryLocation &first, const MemoryLocation &second,
                                          AAQueryInfo & /*query*/, const Instruction * /*at*/) {
  // Any other base might differ from one iteration to the next.
  const Value *base = baseOf(first.Ptr);
  if (!isa<AllocaInst, GlobalVariable, llvm::Argument>(base) || base != baseOf(second.Ptr) ||
      layout.getIndexTypeSizeInBits(base->getType()) != offsetBits)
    return AliasResult::MayAlias;
  const ConstantRange common =
      extentOf(first, base, layout, assumptions).intersectWith(extentOf(second, base, layout, assumptions));
  return common.isEmptySet() ? AliasResult::NoAlias : AliasResult::MayAlias;
}

ExtentAliasing::Result ExtentAliasing::run(Function &function, FunctionAnalysisManager &analyses) {
  return {function.getDataLayout(), analyses.getResult<AssumptionAnalysis>(function)};
}

} // namespace unpoint::lower
