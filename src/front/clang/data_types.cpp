#include "front/clang/data_types.h"

#include "front/data_types.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace unpoint::front {
namespace {

using Kind = DataType::Kind;

class Describer {
public:
  explicit Describer(const ASTContext &ast) : ast(ast) {}

  DataType describe(QualType type) {
    if (type->isIncompleteType() || type->isFunctionType() || !type->isConstantSizeType()) return {};
    return budget.spend(sizeOf(type), [&] { return describeComplete(type); });
  }

private:
  uint32_t sizeOf(QualType type) const {
    return std::min<uint64_t>(ast.getTypeSizeInChars(type).getQuantity(), UINT32_MAX);
  }

  DataType repeat(QualType element, uint64_t count) { return arrayType(describe(element), count, sizeOf(element)); }

  DataType describeComplete(QualType type) {
    if (const auto *atomic = type->getAs<AtomicType>()) return describe(atomic->getValueType());
    if (const auto *array = ast.getAsConstantArrayType(type))
      return repeat(array->getElementType(), array->getZExtSize());
    if (const auto *vector = type->getAs<VectorType>())
      return type->isExtVectorBoolType() ? DataType() : repeat(vector->getElementType(), vector->getNumElements());
    if (const auto *complex = type->getAs<ComplexType>()) return repeat(complex->getElementType(), 2);
    if (const RecordDecl *record = type->getAsRecordDecl()) return describeRecord(*record);
    if (const auto *integer = type->getAs<BitIntType>())
      return {.kind = integer->isSigned() ? Kind::Signed : Kind::Unsigned, .count = integer->getNumBits()};
    if (type->isBFloat16Type()) return bfloatType();
    return {type->isBooleanType()                      ? Kind::Bool
            : type->isRealFloatingType()               ? Kind::Float
            : type->isSignedIntegerOrEnumerationType() ? Kind::Signed
            : type->hasPointerRepresentation()         ? Kind::Pointer
                                                       : Kind::Unsigned};
  }

  DataType describeRecord(const RecordDecl &record) {
    // CUDA's halves are classes that hold their bits.
    if (ast.getLangOpts().CUDA && record.getName() == "__half") return {Kind::Float};
    if (ast.getLangOpts().CUDA && record.getName() == "__nv_bfloat16") return bfloatType();
    const ASTRecordLayout &layout = ast.getASTRecordLayout(&record);
    DataType whole{record.isUnion() ? Kind::Union : Kind::Struct};
    if (const auto *derived = dyn_cast<CXXRecordDecl>(&record)) {
      if (derived->isDynamicClass()) return {};
      for (const CXXBaseSpecifier &base : derived->bases()) {
        const uint32_t start = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity();
        DataType inherited = describe(base.getType());
        if (inherited.kind != Kind::Struct) return {};
        for (DataType &member : inherited.parts) whole.parts.emplace_back(std::move(member)).offset += start;
      }
    }
    for (const FieldDecl *field : record.fields()) {
      if (field->isUnnamedBitField()) continue;
      const uint64_t bit = layout.getFieldOffset(field->getFieldIndex());
      DataType member = describe(field->getType());
      if (field->isBitField()) {
        const uint32_t first = bit % 8, width = field->getBitWidthValue();
        member = {.kind = Kind::BitField,
                  .size = (first + width + 7) / 8,
                  .parts = {member},
                  .count = width,
                  .firstBit = first};
      }
      addMember(whole, std::move(member), field->getNameAsString(), bit / 8);
    }
    return whole;
  }

  const ASTContext &ast;
  TypeBudget budget;
};

} // namespace

DataType dataTypeOf(QualType type, const ASTContext &ast) { return Describer(ast).describe(type); }

} // namespace unpoint::front
