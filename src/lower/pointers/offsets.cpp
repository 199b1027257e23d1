#include "lower/pointers/offsets.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <numeric>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// An index must be right in all its 32 bits after a division by the stride, and sums of a few of these must not
/// overflow.
int64_t cut(uint64_t bytes) { return SignExtend64<60>(bytes); }

Offset join(const Offset &one, const Offset &other) {
  const int64_t stride = std::gcd(std::gcd(one.stride, other.stride), one.bias - other.bias);
  Offset either = one.movedTo(stride, one.bias);
  either.inRegion &= other.inRegion;
  either.isInRegionOrNull = one.isInRegionOrNull && other.isInRegionOrNull;
  return either;
}

bool mayMoveFar(const GEPOperator &step, const DataLayout &layout) {
  constexpr unsigned bitsOfAnOffset = 32;
  const Displacement displacement = displacementOf(step, layout);
  return !isInt<bitsOfAnOffset>(displacement.constant) || any_of(displacement.terms, [&](const auto &term) {
    return ComputeMaxSignificantBits(term.first, layout) + Log2_64_Ceil(std::abs(term.second)) > bitsOfAnOffset;
  });
}

/// Then it must lie in its region, so the low bits of its offset are all of it.
bool isOnlyAccessed(const Value &pointer, unsigned depth = 0) {
  return depth < MaxAnalysisRecursionDepth &&
         all_of(
             pointer.uses(),
             [&](const Use &use) {
               const User *user = use.getUser();
               return isa<LoadInst>(user) ||
                      (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()) ||
                      (isa<GEPOperator>(user) && isOnlyAccessed(*user, depth + 1));
             });
}

template <class Key> bool widen(DenseMap<Key, Offset> &known, Key key, const Offset &offset) {
  const auto [entry, isNew] = known.try_emplace(key, offset);
  const Offset before = std::exchange(entry->second, join(entry->second, offset));
  return isNew || before != entry->second;
}

} // namespace

Offset Offset::movedTo(int64_t newStride, int64_t newBias) const {
  return {newStride, newStride ? mod(newBias, newStride) : newBias, inRegion, inRegion};
}

Align Offset::alignment() const { return Align(MinAlign(stride | bias, 1U << 30)); }

bool Offset::overlaps(int64_t size, const Offset &other, int64_t otherSize) const {
  const int64_t period = std::gcd(stride, other.stride);
  const int64_t distance = other.bias - bias;
  if (!period) return distance < size && -distance < otherSize;
  return mod(distance, period) < size || mod(-distance, period) < otherSize;
}

Displacement displacementOf(const GEPOperator &step, const DataLayout &layout) {
  const unsigned width = layout.getIndexSizeInBits(step.getPointerAddressSpace());
  SmallMapVector<Value *, APInt, 4> scales;
  APInt constant(width, 0);
  step.collectOffset(layout, width, scales, constant);
  Displacement displacement{cut(constant.getZExtValue())};
  for (const auto &[variable, scale] : scales)
    if (const int64_t bytes = cut(scale.getZExtValue())) displacement.terms.emplace_back(variable, bytes);
  return displacement;
}

Offsets::Offsets(const Module &module, bool detectsOverflow)
    : layout(module.getDataLayout()), detectsOverflow(detectsOverflow) {
  for (const Function &function : module) {
    if (!function.hasLocalLinkage() || function.hasAddressTaken())
      for (const llvm::Argument &parameter : function.args()) admit(parameter, Offset());
    for (const Instruction &instruction : instructions(function)) visit(instruction);
  }
  while (!work.empty()) {
    const Instruction *next = work.back();
    work.pop_back();
    visit(*next);
  }
}

bool Offsets::isWide(const GEPOperator &step, const Offset &base) const {
  if (step.hasNoUnsignedSignedWrap()) return false;
  return detectsOverflow || !base.inRegion || (mayMoveFar(step, layout) && !isOnlyAccessed(step));
}

std::optional<Offset> Offsets::find(const Value &pointer) const {
  if (!isa<Constant>(pointer)) {
    const auto known = offsets.find(&pointer);
    return known == offsets.end() ? std::nullopt : std::optional(known->second);
  }
  if (const auto *step = dyn_cast<GEPOperator>(&pointer)) return after(*step, of(*step->getPointerOperand()));
  if (const auto *cast = dyn_cast<AddrSpaceCastOperator>(&pointer)) return find(*cast->getPointerOperand());
  if (isa<ConstantExpr>(pointer)) return Offset();
  return Offset{0, 0, !isa<ConstantPointerNull>(pointer), true};
}

Offset Offsets::after(const GEPOperator &step, const Offset &base) const {
  if (isWide(step, base)) return {};
  const Displacement displacement = displacementOf(step, layout);
  int64_t stride = base.stride;
  for (const auto &[variable, scale] : displacement.terms) stride = std::gcd(stride, scale);
  return base.movedTo(stride, cut(base.bias + displacement.constant));
}

void Offsets::admit(const Value &pointer, std::optional<Offset> offset) {
  if (!offset || !pointer.getType()->isPointerTy() || !widen(offsets, &pointer, *offset)) return;
  for (const User *user : pointer.users()) work.push_back(cast<Instruction>(user));
}

void Offsets::visitCall(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration()) return admit(call, Offset());
  for (const llvm::Argument &parameter : callee->args())
    if (parameter.getType()->isPointerTy()) admit(parameter, find(*call.getArgOperand(parameter.getArgNo())));
  if (const auto result = results.find(callee); result != results.end()) admit(call, result->second);
}

void Offsets::visit(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallBase>(&instruction)) return visitCall(*call);
  if (const auto *exit = dyn_cast<ReturnInst>(&instruction)) {
    const Function *function = exit->getFunction();
    const auto result = function->getReturnType()->isPointerTy() ? find(*exit->getReturnValue()) : std::nullopt;
    if (!result || !widen(results, function, *result)) return;
    for (const User *user : function->users())
      if (const auto *call = dyn_cast<CallBase>(user)) work.push_back(call);
    return;
  }
  if (!instruction.getType()->isPointerTy()) return;
  if (const auto *step = dyn_cast<GEPOperator>(&instruction)) {
    if (const auto base = find(*step->getPointerOperand())) admit(instruction, after(*step, *base));
  } else if (isa<PHINode, SelectInst, FreezeInst, BitCastInst, AddrSpaceCastInst>(instruction)) {
    for (const Value *operand : instruction.operand_values())
      if (operand->getType()->isPointerTy()) admit(instruction, find(*operand));
  } else {
    admit(instruction, isa<AllocaInst>(instruction) ? Offset{0, 0, true, true} : Offset());
  }
}

} // namespace unpoint::lower
