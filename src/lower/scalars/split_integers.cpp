#include "lower/scalars/split_integers.h"

#include "core/diagnostics.h"
#include "ir/operations.h"
#include "lower/scalars/legal_types.h"
#include "lower/scalars/limbs.h"
#include "lower/value_splitter.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using limbs::Limbs;

unsigned widthOf(const Type *type) { return type->getScalarSizeInBits(); }
unsigned limbCount(const Type *type) { return divideCeil(widthOf(type), wordBits); }
/// The bits of the top limb that are above the number.
unsigned paddingOf(const Type *type) { return limbCount(type) * wordBits - widthOf(type); }

bool computesWithTruthValues(const Instruction &instruction) {
  if (isa<TruncInst>(instruction)) return instruction.getType()->isIntegerTy(1);
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction))
    return compare->isRelational() && compare->getOperand(0)->getType()->isIntegerTy(1);
  return isa<BinaryOperator, IntrinsicInst>(instruction) && instruction.getType()->isIntegerTy(1) &&
         !instruction.isBitwiseLogicOp();
}

bool isMissingBitIntrinsic(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return false;
  if (is_contained({Intrinsic::ctpop, Intrinsic::bitreverse}, call->getIntrinsicID()))
    return !call->getType()->isIntegerTy(wordBits);
  return is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::bswap}, call->getIntrinsicID());
}

class IntegerSplitter final : public ValueSplitter {
public:
  IntegerSplitter(Module &module, FeatureSet features) : ValueSplitter(module), features(features) {}

private:
  bool splits(Type *type) const override { return isEmulated(type, features); }

  PartTypes partTypes(Type *type) const override {
    return PartTypes(limbCount(type), Type::getIntNTy(module.getContext(), wordBits));
  }

  Parts splitConstant(Constant &constant) override {
    if (!isa<ConstantInt, ConstantFP>(constant)) internalError("a constant expression reached integer emulation");
    const APInt bits = isa<ConstantFP>(constant) ? cast<ConstantFP>(constant).getValue().bitcastToAPInt()
                                                 : constant.getUniqueInteger();
    Parts parts;
    for (unsigned at = 0; at < bits.getBitWidth(); at += wordBits)
      parts.push_back(builder.getInt(bits.lshr(at).zextOrTrunc(wordBits)));
    return parts;
  }

  bool needsRewrite(const Instruction &instruction) const override {
    return ValueSplitter::needsRewrite(instruction) || computesWithTruthValues(instruction) ||
           isMissingBitIntrinsic(instruction);
  }

  Parts rewrite(Instruction &instruction) override {
    Type *type = instruction.getType();
    if (auto *binary = dyn_cast<BinaryOperator>(&instruction)) return write(calculate(*binary), type);
    if (auto *compare = dyn_cast<ICmpInst>(&instruction)) return {compareOperands(compare->getPredicate(), *compare)};
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) return write(calculate(*call), type);
    if (isa<BitCastInst>(instruction)) return write(read(instruction.getOperand(0)), type);
    if (isa<TruncInst, ZExtInst, SExtInst>(instruction)) return resize(instruction);
    if (ir::unsupportedAt(instruction)) return refuse(instruction, {});
    std::string text;
    raw_string_ostream(text) << instruction;
    internalError("no emulation for", text);
  }

  // Between values of any type and limbs.

  Term word(uint32_t number) { return {builder, builder.getInt32(number)}; }

  Type *twoWords() { return StructType::get(builder.getInt32Ty(), builder.getInt32Ty()); }

  Limbs read(Value *value) {
    Type *type = value->getType();
    Limbs result;
    if (splits(type)) {
      for (Value *part : partsOf(value)) result.emplace_back(builder, part);
      return result;
    }
    Value *whole = wholeOf(value);
    if (type->isDoubleTy()) {
      Value *both = ir::callOperation(builder, Op::Bitcast, twoWords(), {whole});
      for (const unsigned index : {0, 1}) result.emplace_back(builder, builder.CreateExtractValue(both, index));
      return result;
    }
    for (unsigned at = 0; at < widthOf(type); at += wordBits)
      result.push_back((Term(builder, whole) >> at).resize(wordBits));
    return result;
  }

  /// With copies of the sign above the number, if `isSigned`.
  Limbs read(Value *value, bool isSigned) {
    Type *type = value->getType();
    if (isSigned && !splits(type) && widthOf(type) < wordBits)
      return {Term(builder, wholeOf(value)).resize(wordBits, true)};
    Limbs result = read(value);
    if (isSigned) result.back() = (result.back() << paddingOf(type)).ashr(paddingOf(type));
    return result;
  }

  /// Drops what is above the number. Missing limbs are zero.
  Parts write(Limbs value, Type *type) {
    value.resize(limbCount(type), word(0));
    if (splits(type)) {
      const APInt kept = APInt::getLowBitsSet(wordBits, wordBits - paddingOf(type));
      if (!kept.isAllOnes() && !MaskedValueIsZero(value.back(), ~kept, module.getDataLayout()))
        value.back() = value.back() & kept;
      return Parts(value.begin(), value.end());
    }
    if (type->isDoubleTy()) {
      Value *both = PoisonValue::get(twoWords());
      for (const unsigned index : {0, 1}) both = builder.CreateInsertValue(both, value[index], index);
      return {ir::callOperation(builder, Op::Bitcast, type, {both})};
    }
    if (type->isIntegerTy(1)) return {(value.front() & 1).ne(0)};
    Term whole = value.front().resize(widthOf(type));
    for (size_t index = 1; index < value.size(); ++index)
      whole = whole | (value[index].resize(widthOf(type)) << index * wordBits);
    return {whole};
  }

  // Instructions.

  Parts resize(Instruction &cast) {
    const bool isSigned = isa<SExtInst>(cast);
    Limbs value = read(cast.getOperand(0), isSigned);
    if (isSigned) value.resize(limbCount(cast.getType()), value.back().ashr(wordBits - 1));
    return write(value, cast.getType());
  }

  Term compareOperands(CmpInst::Predicate predicate, Instruction &instruction) {
    const Limbs left = read(instruction.getOperand(0), CmpInst::isSigned(predicate));
    return limbs::compare(predicate, left, read(instruction.getOperand(1), CmpInst::isSigned(predicate)));
  }

  Limbs calculate(BinaryOperator &binary) {
    const Instruction::BinaryOps opcode = binary.getOpcode();
    const bool dividesSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Limbs left = read(binary.getOperand(0), dividesSigned || opcode == Instruction::AShr);
    const Limbs right = read(binary.getOperand(1), dividesSigned);
    switch (opcode) {
    case Instruction::Add: return limbs::add(left, right);
    case Instruction::Sub: return limbs::subtract(left, right);
    case Instruction::Mul: return limbs::multiply(left, right);
    case Instruction::Shl: return limbs::shiftLeft(left, right.front());
    case Instruction::LShr: return limbs::shiftRight(left, right.front(), false);
    case Instruction::AShr: return limbs::shiftRight(left, right.front(), true);
    default: break;
    }
    if (!binary.getType()->isIntegerTy() || (left.size() > 1 && !binary.isBitwiseLogicOp()))
      internalError("'", binary.getOpcodeName(), "' was not expanded before integer emulation");
    for (const auto [limb, other] : zip_equal(left, right)) limb = limb.binary(opcode, other);
    return left;
  }

  Limbs calculate(IntrinsicInst &call) {
    if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call)) return chooseExtreme(*extreme);
    const Limbs value = read(call.getArgOperand(0));
    const unsigned padding = paddingOf(call.getType());
    switch (call.getIntrinsicID()) {
    case Intrinsic::ctlz: return {limbs::leadingZeros(value) - padding};
    case Intrinsic::cttz: return {limbs::trailingZeros(value, widthOf(call.getType()))};
    case Intrinsic::ctpop: return {limbs::countOnes(value)};
    case Intrinsic::bitreverse: return limbs::shiftRight(limbs::reverseBits(value), word(padding), false);
    case Intrinsic::bswap: return limbs::shiftRight(limbs::reverseBytes(value), word(padding), false);
    default: internalError("'", call.getCalledFunction()->getName(), "' was not expanded before integer emulation");
    }
  }

  Limbs chooseExtreme(MinMaxIntrinsic &call) {
    Limbs left = read(call.getLHS(), call.isSigned());
    const Limbs right = read(call.getRHS(), call.isSigned());
    if (left.size() == 1) return {left.front().intrinsic(call.getIntrinsicID(), right.front())};
    const Term leftWins = limbs::compare(call.getPredicate(), left, right);
    for (const auto [limb, other] : zip_equal(left, right)) limb = leftWins.choose(limb, other);
    return left;
  }

  FeatureSet features;
};

} // namespace

bool splitIntegers(Module &module, FeatureSet features) { return IntegerSplitter(module, features).run(); }

} // namespace unpoint::lower
