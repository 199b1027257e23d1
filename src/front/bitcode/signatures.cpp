#include "front/bitcode/signatures.h"

#include "core/limits.h"
#include "front/normalize.h"
#include "ir/source.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace unpoint::front {
namespace {

void appendFields(std::vector<Field> &fields, Type *type, uint32_t offset, const DataLayout &layout) {
  if (layout.getTypeAllocSize(type) == 0) return;
  const auto repeat = [&](Type *element, uint64_t count) {
    for (uint64_t index = 0; index < count; ++index)
      appendFields(fields, element, offset + index * layout.getTypeAllocSize(element), layout);
  };
  if (auto *record = dyn_cast<StructType>(type)) {
    for (const auto [index, member] : enumerate(record->elements()))
      appendFields(fields, member, offset + layout.getStructLayout(record)->getElementOffset(index), layout);
  } else if (auto *array = dyn_cast<ArrayType>(type)) {
    repeat(array->getElementType(), array->getNumElements());
  } else if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    if (layout.typeSizeEqualsStoreSize(vector->getElementType()))
      repeat(vector->getElementType(), vector->getNumElements());
  } else {
    const Field::Kind kind = type->isFloatingPointTy() ? Field::Kind::Float
                             : type->isIntegerTy(1)    ? Field::Kind::Bool
                             : type->isIntegerTy()     ? Field::Kind::Signed
                                                       : Field::Kind::Unsigned;
    fields.push_back({kind, static_cast<uint32_t>(layout.getTypeStoreSize(type)), offset});
  }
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
      argument.kind = Argument::Kind::Workgroup;
    return argument;
  }
  argument.kind = Argument::Kind::Value;
  argument.size = std::min<uint64_t>(layout.getTypeAllocSize(type), UINT32_MAX);
  argument.alignment = parameter.getParamAlign().value_or(layout.getABITypeAlign(type)).value();
  if (argument.size > limit::parameterBytes.most) return argument;
  appendFields(argument.fields, type, 0, layout);
  if (parameter.hasZExtAttr() && !type->isIntegerTy(1)) argument.fields.front().kind = Field::Kind::Unsigned;
  return argument;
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
  candidate.kernel.interface.position = ir::positionOf(function);
  candidate.qualifiedName = StringRef(ir::displayName(function)).split('(').first;
  candidate.marked = is_contained({CallingConv::SPIR_KERNEL, CallingConv::PTX_Kernel, CallingConv::AMDGPU_KERNEL},
                                  function.getCallingConv());
  candidate.returnsValue = !function.getReturnType()->isVoidTy() || function.hasStructRetAttr();
  candidate.workgroupSize = requiredSize(function);
  if (const MDNode *lanes = function.getMetadata("intel_reqd_sub_group_size"); lanes && lanes->getNumOperands())
    if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(lanes->getOperand(0)))
      candidate.kernel.interface.subgroupSize = number->getLimitedValue(UINT32_MAX);
  if (function.isVarArg()) candidate.obstacle = "it is variadic";
  for (const llvm::Argument &parameter : function.args()) {
    const Type *type = valueTypeOf(parameter);
    if (type && (!type->isSized() || type->isScalableTy()))
      candidate.obstacle = "a parameter has no fixed size";
    else
      candidate.kernel.interface.arguments.push_back(describe(parameter));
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
