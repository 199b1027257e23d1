// Arithmetic on integers. The name says whether they are signed.
#include "front/air/folds.h"
#include "front/air/intrinsics.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

template <Intrinsic::ID ifSigned, Intrinsic::ID ifUnsigned> Value *bySign(Site &site, Value *one, Value *other) {
  return site.builder.CreateBinaryIntrinsic(site.isSigned() ? ifSigned : ifUnsigned, one, other);
}

constexpr auto least = bySign<Intrinsic::smin, Intrinsic::umin>;
constexpr auto greatest = bySign<Intrinsic::smax, Intrinsic::umax>;

Value *distance(Site &site) {
  Value *high = greatest(site, site[0], site[1]);
  return site.builder.CreateSub(high, least(site, site[0], site[1]));
}

template <Intrinsic::ID id> Value *unary(Site &site) { return site.builder.CreateUnaryIntrinsic(id, site[0]); }

/// These have a flag that would leave one input undefined.
template <Intrinsic::ID id> Value *total(Site &site) {
  return site.builder.CreateBinaryIntrinsic(id, site[0], site.builder.getFalse());
}

Value *magnitude(Site &site) { return site.isSigned() ? total<Intrinsic::abs>(site) : site[0]; }
Value *rotate(Site &site) {
  return site.builder.CreateIntrinsic(site.type, Intrinsic::fshl, {site[0], site[0], site[1]});
}

Value *shiftRight(Site &site, Value *value, Value *count) {
  return site.builder.CreateBinOp(site.isSigned() ? Instruction::AShr : Instruction::LShr, value, count);
}

template <bool roundsUp> Value *average(Site &site) {
  IRBuilderBase &builder = site.builder;
  Value *half = shiftRight(site, builder.CreateXor(site[0], site[1]), ConstantInt::get(site.type, 1));
  return roundsUp ? builder.CreateSub(builder.CreateOr(site[0], site[1]), half)
                  : builder.CreateAdd(builder.CreateAnd(site[0], site[1]), half);
}

// Products. A third operand is added.

unsigned widthOf(const Site &site) { return site.type->getIntegerBitWidth(); }

Value *doubled(Site &site, Value *value) {
  return site.builder.CreateIntCast(value, site.builder.getIntNTy(2 * widthOf(site)), site.isSigned());
}

Value *wideProduct(Site &site) {
  Value *first = doubled(site, site[0]);
  return site.builder.CreateMul(first, doubled(site, site[1]));
}

Value *plusThird(Site &site, Value *product) {
  return site.operands.size() > 2 ? site.builder.CreateAdd(product, site[2]) : product;
}

Value *lowProduct(Site &site) { return plusThird(site, site.builder.CreateMul(site[0], site[1])); }

Value *highProduct(Site &site) {
  return plusThird(site,
                   site.builder.CreateTrunc(site.builder.CreateLShr(wideProduct(site), widthOf(site)), site.type));
}

Value *saturatedProduct(Site &site) {
  IRBuilderBase &builder = site.builder;
  const unsigned width = widthOf(site);
  const APInt low = site.isSigned() ? APInt::getSignedMinValue(width) : APInt::getZero(width);
  Value *product = wideProduct(site);
  Value *sum = builder.CreateAdd(product, doubled(site, site[2]));
  sum = least(site, greatest(site, sum, doubled(site, builder.getInt(low))), doubled(site, builder.getInt(~low)));
  return builder.CreateTrunc(sum, site.type);
}

// Fields of bits. A field may be empty or fill the number, so no shift here may be by its length alone.

Value *shiftCount(Site &site, Value *count) {
  return site.builder.CreateAnd(site.builder.CreateZExtOrTrunc(count, site.type), widthOf(site) - 1);
}

Value *ifEmptyElse(Site &site, Value *length, Value *ifEmpty, Value *otherwise) {
  return site.builder.CreateSelect(site.builder.CreateIsNull(length), ifEmpty, otherwise);
}

Value *extractBits(Site &site) {
  IRBuilderBase &builder = site.builder;
  Value *spare = shiftCount(site, builder.CreateNeg(site[2]));
  Value *atTop = builder.CreateShl(builder.CreateLShr(site[0], shiftCount(site, site[1])), spare);
  return ifEmptyElse(site, site[2], Constant::getNullValue(site.type), shiftRight(site, atTop, spare));
}

Value *insertBits(Site &site) {
  IRBuilderBase &builder = site.builder;
  Value *offset = shiftCount(site, site[2]);
  Value *ones = builder.CreateLShr(Constant::getAllOnesValue(site.type), shiftCount(site, builder.CreateNeg(site[3])));
  Value *mask = builder.CreateShl(ones, offset);
  Value *changes = builder.CreateAnd(builder.CreateXor(site[0], builder.CreateShl(site[1], offset)), mask);
  return ifEmptyElse(site, site[3], site[0], builder.CreateXor(site[0], changes));
}

template <Instruction::BinaryOps opcode> Value *acrossLanes(Site &site) {
  const auto *vector = dyn_cast<FixedVectorType>(site[0]->getType());
  if (site[0]->getType()->getScalarType() != site.type) return nullptr;
  if (!vector) return site[0];
  Value *result = site.builder.CreateExtractElement(site[0], uint64_t{0});
  for (unsigned lane = 1; lane < vector->getNumElements(); ++lane)
    result = site.builder.CreateBinOp(opcode, result, site.builder.CreateExtractElement(site[0], lane));
  return result;
}

Value *isNotZero(Site &site) { return site.builder.CreateZExt(site.builder.CreateIsNotNull(site[0]), site.type); }
Value *always(Site &site) { return ConstantInt::get(site.type, 1); }

constexpr Expansion table[] = {
    {"min", "i:ii", ofAll<least>},
    {"max", "i:ii", ofAll<greatest>},
    {"min3", "i:iii", ofAll<least>},
    {"max3", "i:iii", ofAll<greatest>},
    {"median3", "i:iii", median<least, greatest>},
    {"clamp", "i:iii", clamp<least, greatest>},
    {"abs", "i:i", magnitude},
    {"abs_diff", "i:ii", distance},
    {"add_sat", "i:ii", ofAll<bySign<Intrinsic::sadd_sat, Intrinsic::uadd_sat>>},
    {"sub_sat", "i:ii", ofAll<bySign<Intrinsic::ssub_sat, Intrinsic::usub_sat>>},
    {"hadd", "i:ii", average<false>},
    {"rhadd", "i:ii", average<true>},
    {"mul24", "i:ii", lowProduct},
    {"mad24", "i:iii", lowProduct},
    {"mul_hi", "i:ii", highProduct},
    {"mad_hi", "i:iii", highProduct},
    {"mad_sat", "i:iii", saturatedProduct},
    {"clz", "i:i*", total<Intrinsic::ctlz>},
    {"ctz", "i:i*", total<Intrinsic::cttz>},
    {"popcount", "i:i", unary<Intrinsic::ctpop>},
    {"reverse_bits", "i:i", unary<Intrinsic::bitreverse>},
    {"rotate", "i:ii", rotate},
    {"extract_bits", "i:inn", extractBits},
    {"insert_bits", "i:iinn", insertBits},
    {"all", "i:I", acrossLanes<Instruction::And>, Lanes::Whole},
    {"any", "i:I", acrossLanes<Instruction::Or>, Lanes::Whole},
    {"normalize_function_constant_predicate", "n:n", isNotZero},
    // Only ever assumed, as a hint.
    {"is_uniform", "n:?", always, Lanes::Whole},
};

} // namespace

Family integerIntrinsics() { return table; }

} // namespace unpoint::front::air
