#include "lower/analysis/disclosure.h"

#include "ir/reachable.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned addressBits = 47;
// The low bits of an address that count as its alignment. A buffer's binding may start at any word.
constexpr unsigned bitsOfBuffer = 2, bitsOfVariable = 8;

bool isBuffer(const Region *region) { return region->memory == ir::Memory::Buffer; }

/// Whether it is too small to be an address, or the low word of one.
bool isOffset(const Value &value, const DataLayout &layout) {
  return ComputeMaxSignificantBits(&value, layout) < std::min(addressBits, value.getType()->getScalarSizeInBits());
}

/// Whether it adds an offset to its first operand, or rounds off at most `lowBits`.
bool staysNear(const Value &value, unsigned lowBits) {
  using namespace PatternMatch;
  if (const auto *sum = dyn_cast<ConstantExpr>(&value))
    return sum->getOpcode() == Instruction::Add && isa<ConstantInt>(sum->getOperand(1));
  const auto *step = dyn_cast<BinaryOperator>(&value);
  if (const APInt *mask = nullptr; match(&value, m_And(m_Value(), m_APInt(mask)))) return (~*mask).isIntN(lowBits);
  return step && isOffset(*step->getOperand(1), step->getDataLayout()) &&
         (is_contained({Instruction::Add, Instruction::Sub}, step->getOpcode()) ||
          match(step, m_DisjointOr(m_Value(), m_Value())));
}

bool onlyMoves(const Use &use) {
  const User *user = use.getUser();
  if (const auto *call = dyn_cast<CallBase>(user))
    return call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
  if (isa<StoreInst>(user)) return use.getOperandNo() == 0;
  return isa<PHINode, SelectInst, FreezeInst, BitCastInst, InsertValueInst, ExtractValueInst, ReturnInst>(user);
}

/// Two pointers that may each be in either of two buffers may still be in different ones.
bool mayBeInTwoBuffers(ArrayRef<const Region *> one, ArrayRef<const Region *> other) {
  return any_of(one, isBuffer) && any_of(other, isBuffer) && (one != other || count_if(one, isBuffer) > 1);
}

/// Whether two addresses, which `user` compares or subtracts, tell of more than one region's inside.
bool relatesRegions(const Instruction &user, const Value &one, const Value &other, const PointsTo &pointsTo) {
  if (pointsTo.mayComeFromHost(one) || pointsTo.mayComeFromHost(other)) return true;
  const auto regions = pointsTo.addressesIn(one);
  const auto others = pointsTo.addressesIn(other);
  if (const auto *comparison = dyn_cast<ICmpInst>(&user))
    return others.empty() ? !isa<ConstantData>(other)
                          : comparison->isRelational() && (regions != others || mayBeInTwoBuffers(regions, others));
  if (any_of(regions, isBuffer) && !pointsTo.isAlwaysAddress(one)) return true;
  // What a search of a table returns may be null, but then it is not measured.
  const Value &start = originOf(*user.getOperand(1), bitsOfVariable);
  return regions.size() != 1 || regions != others || pointsTo.mayBeForged(one) || !pointsTo.isAlwaysAddress(start);
}

/// Of a value whose origin holds an address.
bool discloses(const Use &use, unsigned lowBits, const PointsTo &pointsTo) {
  using namespace PatternMatch;
  auto &user = *cast<Instruction>(use.getUser());
  Value &origin = originOf(*use, lowBits);
  if (use->getType()->isPointerTy()) {
    const auto *comparison = dyn_cast<ICmpInst>(&user);
    if (!comparison || comparison->isEquality()) return false;
    return mayBeInTwoBuffers(pointsTo.addressesIn(origin),
                             pointsTo.addressesIn(*user.getOperand(1 - use.getOperandNo())));
  }
  if (&originOf(user, lowBits) == &origin || user.hasMetadata(boundsTestMark)) return false;
  // The analysis follows these, as long as no arithmetic has touched the address.
  if (onlyMoves(use) || isa<IntToPtrInst>(user))
    return pointsTo.addressesIn(isa<IntToPtrInst>(user) ? static_cast<Value &>(user) : *use).empty();
  if (const APInt *mask = nullptr; match(&user, m_And(m_Value(), m_APInt(mask)))) return !mask->isIntN(lowBits);
  if (!isa<ICmpInst>(user) && user.getOpcode() != Instruction::Sub) return true;
  return relatesRegions(user, origin, originOf(*user.getOperand(1 - use.getOperandNo()), lowBits), pointsTo);
}

} // namespace

Value &originOf(Value &integer, unsigned lowBits) {
  Value *value = &integer;
  for (unsigned depth = 0; depth < MaxAnalysisRecursionDepth; ++depth) {
    if (!isa<PtrToIntOperator, TruncInst>(value) && !staysNear(*value, lowBits)) break;
    value = cast<User>(value)->getOperand(0);
  }
  return *value;
}

SetVector<const Region *> disclosedRegions(Module &module, const PointsTo &pointsTo) {
  SetVector<const Region *> found;
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module))
    for (const Use &use : instruction->operands()) {
      if (!use->getType()->isSized()) continue;
      const Value &origin = originOf(*use, bitsOfVariable);
      const auto regions = pointsTo.addressesIn(origin);
      for (const Region *region : regions)
        if (!found.contains(region) && discloses(use, isBuffer(region) ? bitsOfBuffer : bitsOfVariable, pointsTo))
          found.insert(region);
      // Arithmetic on an address may have been folded into a constant.
      if (regions.empty() && isa<ConstantExpr>(origin))
        ir::forEachGlobalIn(cast<Constant>(origin),
                            [&](const GlobalValue &global) { found.insert_range(pointsTo.addressesIn(global)); });
    }
  return found;
}

bool usesHostPointers(Module &module, const PointsTo &pointsTo) {
  return any_of(ir::instructionsOf<Instruction>(module), [&](const Instruction *instruction) {
    return any_of(instruction->operands(), [&](const Use &use) {
      return use->getType()->isPointerTy() && pointsTo.mayComeFromHost(*use) && !onlyMoves(use);
    });
  });
}

} // namespace unpoint::lower
