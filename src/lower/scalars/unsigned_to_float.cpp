#include "lower/scalars/unsigned_to_float.h"

#include "ir/reachable.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool mayRoundTwice(const UIToFPInst &conversion) {
  if (!conversion.getType()->isFloatTy() || !conversion.getSrcTy()->isIntegerTy(32) || conversion.hasNonNeg())
    return false;
  const auto isApproximate = [](const User *user) {
    return isa<BinaryOperator>(user) && cast<BinaryOperator>(user)->hasAllowReassoc();
  };
  if (all_of(conversion.users(), isApproximate)) return false;
  const KnownBits known = computeKnownBits(conversion.getOperand(0), conversion.getDataLayout());
  return !known.isNonNegative() && known.countMinTrailingZeros() < 8;
}

} // namespace

bool convertUnsignedInHalves(Module &module, Context & /*context*/) {
  bool changed = false;
  for (UIToFPInst *conversion : ir::instructionsOf<UIToFPInst>(module)) {
    if (!mayRoundTwice(*conversion)) continue;
    IRBuilder<> builder(conversion);
    Type *type = conversion->getType();
    Value *high = builder.CreateUIToFP(builder.CreateLShr(conversion->getOperand(0), 16), type, "", true);
    Value *low = builder.CreateUIToFP(builder.CreateAnd(conversion->getOperand(0), 0xFFFF), type, "", true);
    Value *sum = builder.CreateFAdd(builder.CreateFMul(high, ConstantFP::get(type, 65536)), low);
    sum->takeName(conversion);
    conversion->replaceAllUsesWith(sum);
    conversion->eraseFromParent();
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
