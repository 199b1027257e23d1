#include "lower/analysis/disclosure.h"

#include "ir/reachable.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned addressBits = 47;
constexpr unsigned alignmentBits = 8;

bool isBuffer(const Region *region) { return region->memory == ir::Memory::Buffer; }

/// Whether it is too small to be an address, or the low word of one.
bool isOffset(const Value &value, const DataLayout &layout) {
  return ComputeMaxSignificantBits(&value, layout) < std::min(addressBits, value.getType()->getScalarSizeInBits());
}

/// Whether it moves, rounds or tags its first operand.
bool staysNear(const Value &value) {
  using namespace PatternMatch;
  if (const auto *sum = dyn_cast<ConstantExpr>(&value))
    return sum->getOpcode() == Instruction::Add && isa<ConstantInt>(sum->getOperand(1));
  const auto *step = dyn_cast<BinaryOperator>(&value);
  return step && isOffset(*step->getOperand(1), step->getDataLayout()) &&
         (is_contained({Instruction::Add, Instruction::Sub, Instruction::Or}, step->getOpcode()) ||
          match(step, m_And(m_Value(), m_Negative())));
}

bool onlyMoves(const Use &use) {
  const User *user = use.getUser();
  if (const auto *call = dyn_cast<CallBase>(user))
    return call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
  if (isa<StoreInst>(user)) return use.getOperandNo() == 0;
  return isa<PHINode, SelectInst, FreezeInst, BitCastInst, InsertValueInst, ExtractValueInst, ReturnInst>(user);
}

/// Whether it is arithmetic on a buffer's address that has been folded into a constant.
bool hidesBuffer(const Value &value, const PointsTo &pointsTo) {
  bool mentions = false;
  if (isa<ConstantExpr>(value) && pointsTo.addressesIn(value).empty())
    ir::forEachGlobalIn(cast<Constant>(value),
                        [&](const GlobalValue &global) { mentions |= any_of(pointsTo.addressesIn(global), isBuffer); });
  return mentions;
}

bool discloses(const Use &use, const PointsTo &pointsTo) {
  using namespace PatternMatch;
  auto &user = *cast<Instruction>(use.getUser());
  if (hidesBuffer(originOf(*use), pointsTo)) return true;
  if (use->getType()->isPointerTy()) return pointsTo.mayComeFromHost(*use) && !onlyMoves(use);
  if (!use->getType()->isSized()) return false;
  Value &origin = originOf(*use);
  const auto regions = pointsTo.addressesIn(origin);
  if (none_of(regions, isBuffer) || &originOf(user) == &origin) return false;
  // The analysis follows these, as long as no arithmetic has touched the address.
  if (onlyMoves(use) || isa<IntToPtrInst>(user))
    return pointsTo.addressesIn(isa<IntToPtrInst>(user) ? static_cast<Value &>(user) : *use).empty();
  if (const APInt *mask = nullptr; match(&user, m_And(m_Value(), m_APInt(mask)))) return !mask->isIntN(alignmentBits);
  if (user.hasMetadata(boundsTestMark)) return false;
  if (!isa<ICmpInst>(user) && user.getOpcode() != Instruction::Sub) return true;
  Value &other = originOf(*user.getOperand(1 - use.getOperandNo()));
  if (pointsTo.mayComeFromHost(origin) || pointsTo.mayComeFromHost(other)) return true;
  if (isa<ICmpInst>(user)) return pointsTo.addressesIn(other).empty() && !isa<ConstantData>(other);
  return regions.size() != 1 || pointsTo.addressesIn(other) != regions;
}

} // namespace

Value &originOf(Value &integer) {
  Value *value = &integer;
  for (unsigned depth = 0; depth < MaxAnalysisRecursionDepth; ++depth) {
    if (!isa<PtrToIntOperator, TruncInst>(value) && !staysNear(*value)) break;
    value = cast<User>(value)->getOperand(0);
  }
  return *value;
}

bool sharesBufferAddresses(Module &module, const PointsTo &pointsTo) {
  return any_of(pointsTo.storedRegions(), isBuffer) ||
         any_of(ir::instructionsOf<Instruction>(module), [&](const Instruction *instruction) {
           return any_of(instruction->operands(), [&](const Use &use) { return discloses(use, pointsTo); });
         });
}

} // namespace unpoint::lower
