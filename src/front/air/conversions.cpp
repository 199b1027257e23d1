// Conversions between types of number, and to and from packed colours.
#include "front/air/intrinsics.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

/// `half` and `bfloat` meet in `float`, which holds both exactly.
Value *resizeFloat(IRBuilderBase &builder, Value *value, Type *type) {
  if (value->getType() == type) return value;
  return builder.CreateFPTrunc(builder.CreateFPExt(value, builder.getFloatTy()), type);
}

/// `air.convert.<sign>.<to>.<sign>.<from>`. Unlike LLVM's own conversion, it is defined for a float out of range.
Value *convert(Site &site) {
  if (site.suffixes.size() != 4) return nullptr;
  IRBuilderBase &builder = site.builder;
  builder.clearFastMathFlags();
  Value *value = site[0];
  Type *from = value->getType();
  if (from->isFloatingPointTy()) {
    if (site.type->isFloatingPointTy()) return resizeFloat(builder, value, site.type);
    if (site.type->isIntegerTy(1)) return builder.CreateFCmpUNE(value, ConstantFP::get(from, 0));
    return builder.CreateIntrinsic(site.type, site.isSigned() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                   builder.CreateFPExt(value, builder.getFloatTy()));
  }
  const bool fromSigned = site.suffixes[2] == "s" && !from->isIntegerTy(1);
  if (site.type->isIntegerTy(1)) return builder.CreateIsNotNull(value);
  if (site.type->isIntegerTy()) return builder.CreateIntCast(value, site.type, fromSigned);
  return builder.CreateCast(fromSigned ? Instruction::SIToFP : Instruction::UIToFP, value, site.type);
}

/// Channels of one width that fill a word, the first in its low bits.
template <bool isSigned, unsigned bits> struct Normalized {
  static constexpr unsigned channels = 32 / bits;
  static constexpr double one = (1U << (bits - isSigned)) - 1;

  static bool fits(Type *packed, Type *unpacked) {
    const auto *vector = dyn_cast<FixedVectorType>(unpacked);
    return packed->isIntegerTy(32) && vector && vector->getNumElements() == channels;
  }

  static Value *pack(Site &site) {
    if (!fits(site.type, site[0]->getType())) return nullptr;
    IRBuilderBase &builder = site.builder;
    Type *singles = FixedVectorType::get(builder.getFloatTy(), channels);
    Value *value = builder.CreateFPExt(site[0], singles);
    value = builder.CreateSelect(builder.createIsFPClass(value, fcNan), ConstantFP::get(singles, 0), value);
    value = builder.CreateMinNum(builder.CreateMaxNum(value, ConstantFP::get(singles, isSigned ? -1 : 0)),
                                 ConstantFP::get(singles, 1));
    value =
        builder.CreateUnaryIntrinsic(Intrinsic::roundeven, builder.CreateFMul(value, ConstantFP::get(singles, one)));
    value = builder.CreateFPToSI(value, singles->getWithNewType(builder.getInt32Ty()));
    return builder.CreateBitCast(builder.CreateTrunc(value, singles->getWithNewType(builder.getIntNTy(bits))),
                                 site.type);
  }

  static Value *unpack(Site &site) {
    if (!fits(site[0]->getType(), site.type)) return nullptr;
    IRBuilderBase &builder = site.builder;
    Type *singles = FixedVectorType::get(builder.getFloatTy(), channels);
    Value *value = builder.CreateBitCast(site[0], singles->getWithNewType(builder.getIntNTy(bits)));
    value = builder.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, value, singles);
    value = builder.CreateFDiv(value, ConstantFP::get(singles, one));
    if (isSigned) value = builder.CreateMaxNum(value, ConstantFP::get(singles, -1));
    return builder.CreateFPTrunc(value, site.type);
  }
};

constexpr Expansion table[] = {
    {"convert", "x:x", convert},
    {"pack.unorm4x8", "i:F", Normalized<false, 8>::pack, Lanes::Whole},
    {"pack.snorm4x8", "i:F", Normalized<true, 8>::pack, Lanes::Whole},
    {"pack.unorm2x16", "i:F", Normalized<false, 16>::pack, Lanes::Whole},
    {"pack.snorm2x16", "i:F", Normalized<true, 16>::pack, Lanes::Whole},
    {"unpack.unorm4x8", "F:i", Normalized<false, 8>::unpack, Lanes::Whole},
    {"unpack.snorm4x8", "F:i", Normalized<true, 8>::unpack, Lanes::Whole},
    {"unpack.unorm2x16", "F:i", Normalized<false, 16>::unpack, Lanes::Whole},
    {"unpack.snorm2x16", "F:i", Normalized<true, 16>::unpack, Lanes::Whole},
};

} // namespace

Family conversionIntrinsics() { return table; }

} // namespace unpoint::front::air
