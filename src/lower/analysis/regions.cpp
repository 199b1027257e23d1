#include "lower/analysis/regions.h"

#include "core/diagnostics.h"
#include "ir/reachable.h"
#include "lower/analysis/persistence.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace unpoint::lower {

uint64_t offsetOfPart(Type *aggregate, unsigned index, const DataLayout &layout) {
  if (auto *record = dyn_cast<StructType>(aggregate)) return layout.getStructLayout(record)->getElementOffset(index);
  if (aggregate->isVectorTy()) return index * layout.getTypeStoreSize(aggregate->getScalarType());
  return index * layout.getTypeAllocSize(aggregate->getArrayElementType());
}

std::optional<uint32_t> argumentOf(const Region &region, const Signature &signature) {
  if (region.memory != ir::Memory::Buffer) return std::nullopt;
  const std::optional<ir::Resource> resource = ir::resourceOf(cast<GlobalVariable>(*region.object));
  if (!resource || resource->kind != ir::Resource::Kind::Argument || signature.arguments[resource->index].shadow())
    return std::nullopt;
  return resource->index;
}

Regions::Regions(Module &module) : layout(module.getDataLayout()) {
  for (GlobalVariable &variable : module.globals())
    if (ir::memoryOf(variable) == ir::Memory::Buffer && variable.getValueType()->isEmptyTy()) add(variable, 0, Align());
  bufferCount = regions.size();
  for (GlobalVariable &variable : module.globals()) {
    Type *type = variable.getValueType();
    if (of(variable) || variable.hasAppendingLinkage()) continue;
    if (type->isSized())
      add(variable, layout.getTypeAllocSize(type), variable.getAlign().value_or(layout.getABITypeAlign(type)));
    else
      add(variable, 0, Align());
  }
  for (AllocaInst *local : ir::instructionsOf<AllocaInst>(module))
    add(*local, local->getAllocationSize(layout).value_or(TypeSize::getFixed(0)), local->getAlign());
  for (Function &function : module)
    if (function.hasAddressTaken()) add(function, 0, Align());
}

void Regions::add(Value &object, uint64_t size, Align alignment) {
  const auto number = static_cast<uint32_t>(regions.size() + 1);
  const ir::Memory memory = isa<Function>(object) ? ir::Memory::Constant : ir::memoryOf(object);
  const auto *global = dyn_cast<GlobalVariable>(&object);
  const MDNode *note = global ? global->getMetadata(highWordKey) : nullptr;
  const uint32_t highWord = note ? mdconst::extract<ConstantInt>(note->getOperand(0))->getZExtValue() : number;
  regions.push_back({&object, number, highWord, memory, size, alignment});
  numbers[&object] = number;
}

const Region *Regions::of(const Value &object) const {
  const uint32_t number = numbers.lookup(&object);
  return number ? &(*this)[number] : nullptr;
}

APInt Regions::bitsOf(const Constant &constant) const {
  const auto width = static_cast<unsigned>(layout.getTypeSizeInBits(constant.getType()));
  if (const auto *integer = dyn_cast<ConstantInt>(&constant)) return integer->getValue();
  if (const auto *real = dyn_cast<ConstantFP>(&constant)) return real->getValueAPF().bitcastToAPInt();
  if (isa<ConstantData>(constant)) return {width, 0};
  if (const Region *region = of(constant)) return {64, uint64_t{region->highWord} << 32};

  const auto operand = [&](unsigned index) { return bitsOf(*cast<Constant>(constant.getOperand(index))); };
  const unsigned opcode = Operator::getOpcode(&constant);
  if (Instruction::isCast(opcode)) return operand(0).zextOrTrunc(width);
  if (opcode == Instruction::Add) return operand(0) + operand(1);
  if (opcode == Instruction::Sub) return operand(0) - operand(1);
  if (opcode == Instruction::Xor) return operand(0) ^ operand(1);
  if (opcode != Instruction::GetElementPtr) internalError("cannot evaluate a constant");
  SmallMapVector<Value *, APInt, 4> scales;
  APInt address = operand(0);
  cast<GEPOperator>(constant).collectOffset(layout, width, scales, address);
  for (const auto &[index, scale] : scales) address += bitsOf(*cast<Constant>(index)).sextOrTrunc(width) * scale;
  return address;
}

void Regions::write(const Constant &constant, uint8_t *bytes) const {
  Type *type = constant.getType();
  if (constant.isNullValue() || isa<UndefValue>(constant)) return;
  if (const auto *data = dyn_cast<ConstantDataSequential>(&constant)) {
    copy(data->getRawDataValues(), bytes);
  } else if (type->isAggregateType()) {
    for (const auto [index, part] : enumerate(constant.operand_values()))
      write(*cast<Constant>(part), bytes + offsetOfPart(type, index, layout));
  } else if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    APInt bits(layout.getTypeSizeInBits(type), 0);
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      const APInt laneBits = bitsOf(*constant.getAggregateElement(lane));
      bits.insertBits(laneBits, lane * laneBits.getBitWidth());
    }
    StoreIntToMemory(bits, bytes, layout.getTypeStoreSize(type));
  } else {
    StoreIntToMemory(bitsOf(constant), bytes, layout.getTypeStoreSize(type));
  }
}

std::vector<uint8_t> Regions::initialBytes(const Region &region) const {
  const auto *variable = dyn_cast<GlobalVariable>(region.object);
  if (!variable || !variable->hasInitializer()) return {};
  if (isa<UndefValue>(variable->getInitializer()) && !variable->isConstant()) return {};
  std::vector<uint8_t> bytes(region.size);
  write(*variable->getInitializer(), bytes.data());
  return bytes;
}

} // namespace unpoint::lower
