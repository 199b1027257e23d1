#include "lower/autodiff/bit_moves.h"

#include "ir/operations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace unpoint::lower::autodiff {
namespace {

using Moves = SmallVector<BitMove, 2>;

unsigned widthOf(const Value &value, const DataLayout &layout) { return layout.getTypeSizeInBits(value.getType()); }

/// Bits that are shifted out of the result are lost.
BitMove shifted(Value *operand, int shift, const Instruction &result) {
  const auto from = static_cast<int>(widthOf(*operand, result.getDataLayout()));
  const auto to = static_cast<int>(widthOf(result, result.getDataLayout()));
  const int low = std::clamp(-shift, 0, from);
  const APInt bits = APInt::getBitsSet(from, low, std::clamp(to - shift, low, from));
  return {operand, shift, bits, bits};
}

BitMove mixedIn(Value *operand, const DataLayout &layout) {
  const unsigned width = widthOf(*operand, layout);
  return {operand, 0, APInt::getZero(width), APInt::getAllOnes(width)};
}

BitMove masked(const Instruction &instruction, unsigned operand) {
  const KnownBits other = computeKnownBits(instruction.getOperand(1 - operand), instruction.getDataLayout());
  Value *value = instruction.getOperand(operand);
  if (instruction.getOpcode() == Instruction::And) return {value, 0, other.One, ~other.Zero};
  if (instruction.getOpcode() == Instruction::Or) return {value, 0, other.Zero, ~other.One};
  return {value, 0, other.Zero, APInt::getAllOnes(other.getBitWidth())};
}

/// LLVM puts several copies of a number side by side with one multiplication.
Moves copiesIn(Instruction &product, Value *operand, const APInt &factor) {
  const unsigned width = computeKnownBits(operand, product.getDataLayout()).countMaxActiveBits();
  Moves moves;
  for (unsigned bit = 0; bit < factor.getBitWidth(); ++bit) {
    if (!factor[bit]) continue;
    if (!moves.empty() && moves.back().shift + width > bit) return {mixedIn(operand, product.getDataLayout())};
    BitMove &copy = moves.emplace_back(shifted(operand, static_cast<int>(bit), product));
    copy.used = copy.kept &= APInt::getLowBitsSet(factor.getBitWidth(), width);
  }
  return moves;
}

bool passesFirstOperandOn(const Instruction &instruction) {
  const std::optional<Op> op = ir::operationCalledBy(instruction);
  return op == Op::SubgroupFirst || op == Op::SubgroupShuffle ||
         isa<FreezeInst, BitCastInst, TruncInst, ZExtInst, SExtInst, PtrToIntInst, IntToPtrInst>(instruction);
}

} // namespace

bool BitMove::carries(const Lane &lane) const {
  return lane.bit + lane.width() <= kept.getBitWidth() && kept.extractBits(lane.width() - 1, lane.bit).isAllOnes();
}

std::optional<Lane> BitMove::sourceOf(const Lane &lane) const {
  const Lane source = {lane.bit - shift, lane.type};
  return static_cast<int>(lane.bit) >= shift && carries(source) ? std::optional(source) : std::nullopt;
}

bool BitMove::mangles(const Lane &lane) const {
  const unsigned fractionBits = lane.type->getFPMantissaWidth() - 1;
  return !carries(lane) && !used.extractBits(fractionBits, lane.bit).isZero();
}

Moves bitMovesOf(Instruction &instruction) {
  if (instruction.getType()->isVoidTy() || isa<CmpInst, GetElementPtrInst, AllocaInst, LoadInst>(instruction) ||
      instruction.isAtomic())
    return {};
  const DataLayout &layout = instruction.getDataLayout();
  const auto by = [&](unsigned operand, int shift) {
    return shifted(instruction.getOperand(operand), shift, instruction);
  };
  if (passesFirstOperandOn(instruction)) return {by(0, 0)};
  if (isa<SelectInst>(instruction)) return {by(1, 0), by(2, 0)};
  if (instruction.isBitwiseLogicOp()) return {masked(instruction, 0), masked(instruction, 1)};

  const APInt *constant = nullptr;
  const auto count = [&] { return static_cast<int>(constant->getLimitedValue(widthOf(instruction, layout))); };
  if (match(&instruction, m_Shl(m_Value(), m_APInt(constant)))) return {by(0, count())};
  if (match(&instruction, m_Shr(m_Value(), m_APInt(constant)))) return {by(0, -count())};
  if (match(&instruction, m_FShl(m_Value(), m_Value(), m_APInt(constant))))
    return {by(0, count()), by(1, count() - static_cast<int>(widthOf(instruction, layout)))};
  if (match(&instruction, m_Mul(m_Value(), m_APInt(constant))))
    return copiesIn(instruction, instruction.getOperand(0), *constant);

  Moves moves;
  for (Value *operand : instruction.operand_values()) {
    if (isa<PHINode>(instruction))
      moves.push_back(shifted(operand, 0, instruction));
    else if (operand->getType()->isIntegerTy() || operand->getType()->isStructTy())
      moves.push_back(mixedIn(operand, layout));
  }
  return moves;
}

} // namespace unpoint::lower::autodiff
