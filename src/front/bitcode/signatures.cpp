#include "front/bitcode/signatures.h"

#include "core/limits.h"
#include "front/data_types.h"
#include "front/normalize.h"
#include "ir/source.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace unpoint::front {
namespace {

DataType dataTypeOf(Type *type, const DataLayout &layout, TypeBudget &budget) {
  using Kind = DataType::Kind;
  const auto repeat = [&](Type *element, uint64_t count) {
    return arrayType(dataTypeOf(element, layout, budget), count, layout.getTypeAllocSize(element));
  };
  return budget.spend(std::min<uint64_t>(layout.getTypeStoreSize(type), UINT32_MAX), [&]() -> DataType {
    if (auto *record = dyn_cast<StructType>(type)) {
      DataType whole{Kind::Struct};
      for (const auto [index, member] : enumerate(record->elements()))
        addMember(whole, dataTypeOf(member, layout, budget), concat(index),
                  layout.getStructLayout(record)->getElementOffset(index));
      return whole;
    }
    if (type->isArrayTy()) return repeat(type->getArrayElementType(), type->getArrayNumElements());
    if (auto *vector = dyn_cast<FixedVectorType>(type))
      return layout.typeSizeEqualsStoreSize(vector->getElementType())
                 ? repeat(vector->getElementType(), vector->getNumElements())
                 : DataType();
    if (type->isBFloatTy()) return bfloatType();
    return {type->isFloatingPointTy() ? Kind::Float
            : type->isIntegerTy(1)    ? Kind::Bool
            : type->isIntegerTy()     ? Kind::Signed
                                      : Kind::Pointer};
  });
}

Data dataIn(Type *type, MaybeAlign alignment, bool isUnsigned, const DataLayout &layout, size_t fieldLimit) {
  TypeBudget budget;
  DataType described = dataTypeOf(type, layout, budget);
  if (isUnsigned && described.kind == DataType::Kind::Signed) described.kind = DataType::Kind::Unsigned;
  Data data = dataOf(std::move(described), alignment.value_or(layout.getABITypeAlign(type)).value(), fieldLimit);
  data.type.size = std::min<uint64_t>(layout.getTypeAllocSize(type), UINT32_MAX);
  return data;
}

Type *valueTypeOf(const llvm::Argument &parameter) {
  if (!parameter.getType()->isPointerTy()) return parameter.getType();
  return parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getParamByRefType();
}

Argument describe(const llvm::Argument &parameter) {
  const Module &module = *parameter.getParent()->getParent();
  const DataLayout &layout = module.getDataLayout();
  Argument argument{.name = parameter.getName().str()};
  Type *type = valueTypeOf(parameter);
  raw_string_ostream spelling(argument.type);
  (type ? type : parameter.getType())->print(spelling, false, true);
  if (!type) {
    if (isWorkgroupSpace(module.getTargetTriple(), parameter.getType()->getPointerAddressSpace()))
      argument.form = WorkgroupArgument();
    return argument;
  }
  argument.form = ValueArgument{
      dataIn(type, parameter.getParamAlign(), parameter.hasZExtAttr(), layout, limit::parameterBytes.most)};
  return argument;
}

std::optional<Data> resultOf(const Function &function) {
  Type *type = function.hasStructRetAttr() ? function.getParamStructRetType(0) : function.getReturnType();
  if (!type || !type->isSized() || type->isScalableTy() || type->isPointerTy()) return std::nullopt;
  return dataIn(type, std::nullopt, function.hasRetAttribute(Attribute::ZExt), function.getDataLayout(),
                maxElementFields);
}

std::optional<Size3> requiredSize(const Function &function) {
  const MDNode *node = function.getMetadata("reqd_work_group_size");
  Size3 size{};
  if (!node || node->getNumOperands() != size.size()) return std::nullopt;
  for (auto [extent, operand] : zip(size, node->operands()))
    if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand)) extent = number->getLimitedValue();
  return size;
}

Candidate describe(const Function &function) {
  Candidate candidate{.kernel = {function.getName().str(), {.name = function.getName().str()}}};
  candidate.kernel.signature.position = ir::positionOf(function);
  candidate.qualifiedName = StringRef(ir::displayName(function)).split('(').first;
  candidate.marked = is_contained({CallingConv::SPIR_KERNEL, CallingConv::PTX_Kernel, CallingConv::AMDGPU_KERNEL},
                                  function.getCallingConv());
  candidate.returnsValue = !function.getReturnType()->isVoidTy() || function.hasStructRetAttr();
  candidate.result = resultOf(function);
  candidate.workgroupSize = requiredSize(function);
  if (const MDNode *lanes = function.getMetadata("intel_reqd_sub_group_size"); lanes && lanes->getNumOperands())
    if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(lanes->getOperand(0)))
      candidate.kernel.signature.subgroupSize = number->getLimitedValue(UINT32_MAX);
  if (function.isVarArg()) candidate.obstacle = "it is variadic";
  for (const llvm::Argument &parameter : function.args()) {
    if (parameter.hasStructRetAttr()) continue;
    const Type *type = valueTypeOf(parameter);
    if (type && (!type->isSized() || type->isScalableTy()))
      candidate.obstacle = "a parameter has no fixed size";
    else
      candidate.kernel.signature.arguments.push_back(describe(parameter));
  }
  return candidate;
}

} // namespace

std::vector<Candidate> candidatesOf(const Module &module) {
  std::vector<Candidate> candidates;
  for (const Function &function : module)
    if (!function.isDeclarationForLinker() && !function.isDiscardableIfUnused())
      candidates.push_back(describe(function));
  return candidates;
}

} // namespace unpoint::front
