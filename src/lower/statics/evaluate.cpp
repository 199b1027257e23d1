#include "lower/statics/evaluate.h"

#include "ir/calls.h"
#include "lower/analysis/regions.h"
#include "lower/pointers/atomics.h"
#include "lower/statics/marks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr uint64_t maxSteps = 4'000'000;
constexpr uint64_t maxObjectBytes = 4 << 20;
constexpr unsigned maxDepth = 256;

struct NotConstant {};

template <class T> T *require(T *value) {
  if (!value) throw NotConstant();
  return value;
}

/// A number, or byte `value` of an address.
struct Byte {
  Constant *address = nullptr;
  uint8_t value = 0;

  bool operator==(const Byte &) const = default;
};
using Bytes = MutableArrayRef<Byte>;

/// The contents of variables, byte by byte.
class Store {
public:
  explicit Store(Module &module) : module(module), layout(module.getDataLayout()) {}
  Store(const Store &) = delete;

  ~Store() {
    for (GlobalVariable *local : locals) {
      local->replaceAllUsesWith(PoisonValue::get(local->getType()));
      local->eraseFromParent();
    }
  }

  Constant *allocate(uint64_t size, Align alignment, Type *pointer) {
    auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
    locals.insert(new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type)));
    locals.back()->setAlignment(alignment);
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(locals.back(), pointer);
  }

  Bytes at(Constant *pointer, uint64_t size, bool writes) {
    if (!size) return {};
    APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    auto *variable =
        require(dyn_cast<GlobalVariable>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true)));
    const uint64_t whole = variable->hasInitializer() ? layout.getTypeAllocSize(variable->getValueType()) : 0;
    if (whole > maxObjectBytes || size > whole || offset.ugt(whole - size) || (writes && variable->isConstant()))
      throw NotConstant();
    const auto [entry, isNew] = contents.try_emplace(variable, whole);
    if (isNew) encode(variable->getInitializer(), entry->second);
    if (writes && !locals.contains(variable)) written.insert(variable);
    return Bytes(entry->second).slice(offset.getZExtValue(), size);
  }

  Constant *load(Constant *pointer, Type *type) {
    return decode(at(pointer, layout.getTypeStoreSize(type), false), type);
  }
  void store(Constant *pointer, Constant *value) {
    encode(value, at(pointer, layout.getTypeStoreSize(value->getType()), true));
  }

  void commit() {
    SmallVector<Constant *> initializers;
    for (GlobalVariable *variable : written) initializers.push_back(initializerOf(contents[variable]));
    for (const auto [variable, initializer] : zip_equal(written, initializers)) {
      variable->setAlignment(layout.getPreferredAlign(variable));
      variable->replaceInitializer(initializer);
    }
  }

private:
  /// Those of an aggregate or a vector.
  static unsigned partsIn(Type *type) {
    if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
      if (vector->getScalarSizeInBits() % 8) throw NotConstant();
      return vector->getNumElements();
    }
    return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  }

  void encode(Constant *value, Bytes bytes) const {
    Type *type = value->getType();
    bytes = bytes.take_front(layout.getTypeStoreSize(type));
    if (value->isNullValue() || isa<UndefValue>(value)) return fill(bytes, Byte());
    if (type->isAggregateType() || type->isVectorTy()) {
      for (unsigned part = 0; part < partsIn(type); ++part)
        encode(require(value->getAggregateElement(part)), bytes.drop_front(offsetOfPart(type, part, layout)));
    } else if (isa<ConstantInt, ConstantFP>(value)) {
      const APInt bits =
          type->isIntegerTy() ? value->getUniqueInteger() : cast<ConstantFP>(value)->getValue().bitcastToAPInt();
      const APInt padded = bits.zext(8 * bytes.size());
      for (const auto [index, byte] : enumerate(bytes))
        byte = {nullptr, uint8_t(padded.extractBitsAsZExtValue(8, 8 * index))};
    } else {
      for (const auto [index, byte] : enumerate(bytes)) byte = {value, static_cast<uint8_t>(index)};
    }
  }

  /// The address that the bytes start with, if they hold all of it.
  Constant *addressIn(Bytes bytes) const {
    Constant *address = bytes.front().address;
    const uint64_t size = address ? layout.getTypeStoreSize(address->getType()) : 0;
    for (uint64_t index = 0; index < size; ++index)
      if (index >= bytes.size() || bytes[index] != Byte{address, static_cast<uint8_t>(index)}) return nullptr;
    return address;
  }

  Constant *decode(Bytes bytes, Type *type) const {
    if (type->isAggregateType() || type->isVectorTy()) {
      SmallVector<Constant *> parts;
      for (unsigned part = 0; part < partsIn(type); ++part)
        parts.push_back(decode(bytes.drop_front(offsetOfPart(type, part, layout)),
                               GetElementPtrInst::getTypeAtIndex(type, uint64_t{part})));
      if (auto *record = dyn_cast<StructType>(type)) return ConstantStruct::get(record, parts);
      return type->isArrayTy() ? ConstantArray::get(cast<ArrayType>(type), parts) : ConstantVector::get(parts);
    }
    bytes = bytes.take_front(layout.getTypeStoreSize(type));
    if (Constant *address = addressIn(bytes)) return require(ConstantFoldLoadThroughBitcast(address, type, layout));
    APInt bits(8 * bytes.size(), 0);
    for (const auto [index, byte] : enumerate(bytes)) {
      if (byte.address) throw NotConstant();
      bits.insertBits(byte.value, 8 * index, 8);
    }
    Constant *integer = ConstantInt::get(module.getContext(), bits.trunc(layout.getTypeSizeInBits(type)));
    return type->isPointerTy() ? ConstantExpr::getIntToPtr(integer, type) : ConstantExpr::getBitCast(integer, type);
  }

  Constant *initializerOf(Bytes bytes) const {
    SmallVector<Constant *> parts;
    while (!bytes.empty()) {
      SmallVector<uint8_t> numbers;
      for (const Byte &byte : bytes.take_until([](const Byte &next) { return next.address; }))
        numbers.push_back(byte.value);
      parts.push_back(numbers.empty() ? require(addressIn(bytes))
                                      : ConstantDataArray::get(module.getContext(), numbers));
      bytes = bytes.drop_front(layout.getTypeAllocSize(parts.back()->getType()));
    }
    return ConstantStruct::getAnon(parts, true);
  }

  Module &module;
  const DataLayout &layout;
  std::map<GlobalVariable *, std::vector<Byte>> contents;
  SetVector<GlobalVariable *> locals, written;
};

/// Runs one call of a function.
class Frame {
public:
  Frame(Store &store, uint64_t &steps, unsigned depth) : store(store), steps(steps), depth(depth) {}

  Constant *call(const CallInst &call) {
    if (const auto *change = dyn_cast<MemIntrinsic>(&call)) return copyOrFill(*change);
    if (isAssumeLikeIntrinsic(&call)) return nullptr;
    const Function *callee = ir::definedCallee(call);
    if (!callee) return fold(call);
    if (depth == maxDepth) throw NotConstant();
    Frame inner(store, steps, depth + 1);
    for (const llvm::Argument &parameter : callee->args()) {
      Constant *argument = valueOf(call.getArgOperand(parameter.getArgNo()));
      if (Type *type = parameter.getParamByValType()) {
        const uint64_t size = call.getDataLayout().getTypeAllocSize(type);
        Constant *own = store.allocate(size, parameter.getParamAlign().valueOrOne(), parameter.getType());
        copyBytes(own, argument, size);
        argument = own;
      }
      inner.values[&parameter] = argument;
    }
    return inner.run(*callee);
  }

private:
  Constant *run(const Function &function) {
    for (const BasicBlock *block = &function.getEntryBlock();;) {
      for (const Instruction &instruction : make_range(block->getFirstNonPHIIt(), std::prev(block->end()))) {
        Constant *result = execute(instruction);
        values[&instruction] = result;
      }
      if ((steps += block->size()) > maxSteps) throw NotConstant();
      if (const auto *exit = dyn_cast<ReturnInst>(block->getTerminator()))
        return exit->getReturnValue() ? valueOf(exit->getReturnValue()) : nullptr;
      const BasicBlock *next = successorOf(*block->getTerminator());
      SmallVector<Constant *> incoming;
      for (const PHINode &phi : next->phis()) incoming.push_back(valueOf(phi.getIncomingValueForBlock(block)));
      for (const auto [phi, value] : zip(next->phis(), incoming)) values[&phi] = value;
      block = next;
    }
  }

  Constant *valueOf(Value *value) const {
    return isa<Constant>(value) ? cast<Constant>(value) : require(values.lookup(value));
  }
  ConstantInt *integerOf(Value *value) const { return require(dyn_cast<ConstantInt>(valueOf(value))); }

  const BasicBlock *successorOf(const Instruction &end) const {
    if (const auto *choice = dyn_cast<SwitchInst>(&end))
      return choice->findCaseValue(integerOf(choice->getCondition()))->getCaseSuccessor();
    const auto *branch = require(dyn_cast<BranchInst>(&end));
    return branch->getSuccessor(branch->isConditional() && integerOf(branch->getCondition())->isZero() ? 1 : 0);
  }

  Constant *fold(const Instruction &instruction) const {
    SmallVector<Constant *> operands;
    for (Value *operand : instruction.operands()) operands.push_back(valueOf(operand));
    return require(ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout()));
  }

  void copyBytes(Constant *to, Constant *from, uint64_t size) {
    const std::vector<Byte> bytes = store.at(from, size, false).vec();
    copy(bytes, store.at(to, size, true).begin());
  }

  Constant *copyOrFill(const MemIntrinsic &change) {
    const uint64_t size = integerOf(change.getLength())->getZExtValue();
    steps += size / 16;
    if (const auto *transfer = dyn_cast<MemTransferInst>(&change)) {
      copyBytes(valueOf(change.getRawDest()), valueOf(transfer->getRawSource()), size);
    } else {
      const uint64_t byte = integerOf(require(dyn_cast<MemSetInst>(&change))->getValue())->getZExtValue();
      fill(store.at(valueOf(change.getRawDest()), size, true), Byte{nullptr, static_cast<uint8_t>(byte)});
    }
    return nullptr;
  }

  Constant *execute(const Instruction &instruction) {
    const auto operand = [&](unsigned index) { return valueOf(instruction.getOperand(index)); };
    switch (instruction.getOpcode()) {
    case Instruction::Call: return call(cast<CallInst>(instruction));
    case Instruction::Fence: return nullptr;
    case Instruction::Load: return store.load(operand(0), instruction.getType());
    case Instruction::Store: store.store(operand(1), operand(0)); return nullptr;
    case Instruction::Alloca: {
      const auto &local = cast<AllocaInst>(instruction);
      const uint64_t size = local.getDataLayout().getTypeAllocSize(local.getAllocatedType());
      return store.allocate(size * integerOf(operand(0))->getZExtValue(), local.getAlign(), local.getType());
    }
    case Instruction::AtomicRMW: {
      const AtomicRMWInst::BinOp operation = cast<AtomicRMWInst>(instruction).getOperation();
      if (!atomicOperation(operation)) throw NotConstant();
      IRBuilder<> folder(instruction.getContext());
      ConstantInt *old = integerOf(store.load(operand(0), instruction.getType()));
      store.store(operand(0), cast<Constant>(buildAtomicRMWValue(operation, folder, old, integerOf(operand(1)))));
      return old;
    }
    default: return fold(instruction);
    }
  }

  Store &store;
  uint64_t &steps;
  unsigned depth;
  DenseMap<const Value *, Constant *> values;
};

} // namespace

bool evaluateCall(const CallInst &call) {
  Store store(*call.getCalledFunction()->getParent());
  uint64_t steps = 0;
  try {
    Frame(store, steps, 0).call(call);
    store.commit();
    return true;
  } catch (const NotConstant &) {
    return false;
  }
}

} // namespace unpoint::lower
