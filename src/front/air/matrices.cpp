// `simdgroup_matrix`. Its type has 64 elements, of which each lane holds the first two.
//
// With lane bits b4 to b0, those are two neighbours of row b4 b2 b1, starting at column b3 b0 0.
#include "front/air/intrinsics.h"
#include "front/air/simd.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr unsigned ownElements = 2;

bool isVector(const Type *type, unsigned lanes) {
  return isa<FixedVectorType>(type) && cast<FixedVectorType>(type)->getNumElements() == lanes;
}

bool isMatrix(const Type *type) {
  return isVector(type, 64) && (type->getScalarType()->isFloatTy() || type->getScalarType()->is16bitFPTy());
}

Value *buildOwn(Site &site, Type *type, function_ref<Value *(unsigned)> element) {
  Value *vector = Constant::getNullValue(type);
  for (unsigned index = 0; index < ownElements; ++index)
    vector = site.builder.CreateInsertElement(vector, element(index), index);
  return vector;
}

Value *ownRow(IRBuilderBase &builder, Value *lane) {
  return builder.CreateOr(builder.CreateAnd(builder.CreateLShr(lane, 2), 4),
                          builder.CreateAnd(builder.CreateLShr(lane, 1), 3));
}

Value *ownColumn(IRBuilderBase &builder, Value *lane, unsigned element) {
  Value *first = builder.CreateOr(builder.CreateAnd(builder.CreateLShr(lane, 1), 4),
                                  builder.CreateAnd(builder.CreateShl(lane, 1), 2));
  return builder.CreateOr(first, element);
}

/// Where a matrix lies in memory. Offsets count elements, and fit a word as they do in any buffer.
struct Layout {
  /// From (pointer, row stride, origin, is transposed), or from AIR 2.8's (pointer, extent, strides, origin).
  static std::optional<Layout> read(IRBuilderBase &builder, ArrayRef<Value *> operands) {
    const auto isPair = [](const Value *value) {
      return isVector(value->getType(), 2) && value->getType()->isIntOrIntVectorTy();
    };
    const auto word = [&](Value *value) { return builder.CreateZExtOrTrunc(value, builder.getInt32Ty()); };
    const auto part = [&](size_t operand, uint64_t axis) {
      return word(builder.CreateExtractElement(operands[operand], axis));
    };
    const auto offset = [&](size_t origin, Value *columnStep, Value *rowStep) {
      Value *columns = builder.CreateMul(part(origin, 0), columnStep);
      return builder.CreateAdd(columns, builder.CreateMul(part(origin, 1), rowStep));
    };
    if (all_of(operands.drop_front(), isPair)) {
      Value *columnStep = part(2, 0);
      Value *rowStep = part(2, 1);
      return Layout{operands[0], offset(3, columnStep, rowStep), columnStep, rowStep};
    }
    if (!operands[1]->getType()->isIntegerTy() || !isPair(operands[2]) || !operands[3]->getType()->isIntegerTy(1))
      return std::nullopt;
    Value *one = builder.getInt32(1);
    Value *stride = word(operands[1]);
    return Layout{operands[0], offset(2, one, stride), builder.CreateSelect(operands[3], stride, one),
                  builder.CreateSelect(operands[3], one, stride)};
  }

  Value *addressOf(IRBuilderBase &builder, Type *type, unsigned element) const {
    Value *lane = simdLane(builder);
    Value *rows = builder.CreateMul(ownRow(builder, lane), rowStep);
    Value *columns = builder.CreateMul(ownColumn(builder, lane, element), columnStep);
    return builder.CreateGEP(type, pointer, builder.CreateAdd(builder.CreateAdd(start, rows), columns));
  }

  Value *pointer;
  Value *start;
  Value *columnStep;
  Value *rowStep;
};

Value *load(Site &site) {
  const std::optional<Layout> layout = Layout::read(site.builder, site.operands);
  if (!layout || !isMatrix(site.type)) return nullptr;
  Type *type = site.type->getScalarType();
  return buildOwn(site, site.type, [&](unsigned element) {
    return site.builder.CreateLoad(type, layout->addressOf(site.builder, type, element));
  });
}

Value *store(Site &site) {
  const std::optional<Layout> layout = Layout::read(site.builder, ArrayRef(site.operands).drop_front());
  if (!layout || !isMatrix(site[0]->getType())) return nullptr;
  for (unsigned element = 0; element < ownElements; ++element) {
    Value *value = site.builder.CreateExtractElement(site[0], element);
    site.builder.CreateStore(value, layout->addressOf(site.builder, value->getType(), element));
  }
  return site.done();
}

Value *filled(Site &site) {
  if (!isMatrix(site.type) || site[0]->getType() != site.type->getScalarType()) return nullptr;
  return buildOwn(site, site.type, [&](unsigned) { return site[0]; });
}

Value *diagonal(Site &site) {
  if (!isMatrix(site.type) || site[0]->getType() != site.type->getScalarType()) return nullptr;
  IRBuilderBase &builder = site.builder;
  Value *lane = simdLane(builder);
  return buildOwn(site, site.type, [&](unsigned element) {
    Value *row = ownRow(builder, lane);
    Value *isOnIt = builder.CreateICmpEQ(row, ownColumn(builder, lane, element));
    return builder.CreateSelect(isOnIt, site[0], Constant::getNullValue(site[0]->getType()));
  });
}

/// In single precision, whatever the types.
Value *multiplyAccumulate(Site &site) {
  IRBuilderBase &builder = site.builder;
  if (!isMatrix(site.type) || !all_of(site.operands, [](Value *operand) { return isMatrix(operand->getType()); }))
    return nullptr;
  Type *pair = FixedVectorType::get(builder.getFloatTy(), ownElements);
  SmallVector<Value *> pairs;
  for (Value *matrix : site.operands)
    pairs.push_back(builder.CreateFPCast(builder.CreateShuffleVector(matrix, {0, 1}), pair));
  Value *result = callSymbol(builder, "unpoint_subgroup_multiply_matrices", pair, pairs);
  return buildOwn(site, site.type, [&](unsigned element) {
    return builder.CreateFPCast(builder.CreateExtractElement(result, element), site.type->getScalarType());
  });
}

constexpr Expansion table[] = {
    {"simdgroup_matrix_8x8_load", "?:p???", load, Lanes::Whole},
    {"simdgroup_matrix_8x8_store", "v:?p???", store, Lanes::Whole},
    {"simdgroup_matrix_8x8_init_filled", "?:f", filled, Lanes::Whole},
    {"simdgroup_matrix_8x8_init_diag", "?:f", diagonal, Lanes::Whole},
    {"simdgroup_matrix_8x8_multiply_accumulate", "?:???", multiplyAccumulate, Lanes::Whole},
};

} // namespace

Family matrixIntrinsics() { return table; }

} // namespace unpoint::front::air
