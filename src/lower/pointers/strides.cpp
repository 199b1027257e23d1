#include "lower/pointers/strides.h"

#include "ir/reachable.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Nothing is gained by more alignment than that of a vector.
constexpr uint64_t widestElement = 16;

bool expose(GetElementPtrInst &step) {
  Value *index = step.getNumIndices() == 1 ? step.getOperand(1) : nullptr;
  if (!index || isa<Constant>(index) || step.getType()->isVectorTy()) return false;
  const DataLayout &layout = step.getDataLayout();
  const uint64_t scale = layout.getTypeAllocSize(step.getSourceElementType());
  if (!scale || scale >= widestElement) return false;
  const KnownBits known = computeKnownBits(index, layout);
  const unsigned bits = std::min((known.Zero | known.One).countr_one(), Log2_64(widestElement / MinAlign(scale, 0)));
  if (!bits || bits >= known.getBitWidth()) return false;

  IRBuilder<> builder(&step);
  const uint64_t column = known.One.extractBitsAsZExtValue(bits, 0);
  Value *row = builder.CreateAShr(index, bits, "", column == 0);
  Value *exposed = builder.CreateGEP(ArrayType::get(step.getSourceElementType(), 1U << bits), step.getPointerOperand(),
                                     {row, builder.getInt32(column)}, "", step.getNoWrapFlags());
  exposed->takeName(&step);
  step.replaceAllUsesWith(exposed);
  step.eraseFromParent();
  return true;
}

} // namespace

bool exposeStrides(Module &module, Context &context) {
  if (!context.options.optimize) return false;
  bool changed = false;
  for (GetElementPtrInst *step : ir::instructionsOf<GetElementPtrInst>(module)) changed |= expose(*step);
  return changed;
}

} // namespace unpoint::lower
