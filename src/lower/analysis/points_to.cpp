#include "lower/analysis/points_to.h"

#include "ir/heap.h"
#include "ir/known_addresses.h"
#include "ir/reachable.h"
#include "lower/analysis/address_flow.h"
#include "lower/analysis/persistence.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using NodeId = AddressFlow::NodeId;
using Mark = AddressFlow::Mark;

constexpr uint64_t slotBytes = 8;
constexpr uint64_t maxSlots = 32;
constexpr uint64_t unknownSize = INT32_MAX;

/// The nodes of a value: one for each eight bytes, and the last for all that remain.
struct Slots {
  NodeId first;
  unsigned count = 1;

  NodeId at(uint64_t byte) const { return first + std::min<uint64_t>(byte / slotBytes, count - 1); }
  auto all() const { return seq(first, first + count); }
};

Slots slotsOfMark(Mark mark) { return {AddressFlow::nodeOf(mark)}; }

/// Whether an integer is plainly an address, moved or masked too little to reach another region. Collects the pointers.
bool isNearPointer(const Value &integer, SmallVectorImpl<const Value *> &pointers, const DataLayout &layout,
                   unsigned depth = 0) {
  const auto *source = dyn_cast<Operator>(&integer);
  if (!source || depth > MaxAnalysisRecursionDepth) return false;
  const auto isNear = [&](unsigned operand) {
    return isNearPointer(*source->getOperand(operand), pointers, layout, depth + 1);
  };
  const auto isSmall = [&](unsigned operand) {
    return ComputeMaxSignificantBits(source->getOperand(operand), layout) <= 32;
  };
  switch (source->getOpcode()) {
  case Instruction::PtrToInt: pointers.push_back(source->getOperand(0)); return true;
  case Instruction::Select: return isNear(1) && isNear(2);
  case Instruction::Sub: return isSmall(1) && isNear(0);
  case Instruction::Add:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor: return (isSmall(1) && isNear(0)) || (isSmall(0) && isNear(1));
  default: return false;
  }
}

bool readsOnlyLowWord(const Instruction &instruction) {
  using namespace PatternMatch;
  const APInt *mask = nullptr;
  if (match(&instruction, m_And(m_PtrToInt(m_Value()), m_APInt(mask)))) return mask->isIntN(32);
  return match(&instruction, m_Trunc(m_PtrToInt(m_Value()))) && instruction.getType()->getScalarSizeInBits() <= 32;
}

/// Whether its result is a number, and not bits that it moved.
bool computes(const Value &value, const DataLayout &layout) {
  if (value.getType()->isPtrOrPtrVectorTy()) return false;
  if (const auto *call = dyn_cast<CallBase>(&value))
    return call->getCalledFunction() && call->getCalledFunction()->isDeclaration();
  if (isa<PtrToIntInst, PtrToAddrInst>(value))
    return layout.getTypeSizeInBits(value.getType()) <
           layout.getTypeSizeInBits(cast<User>(value).getOperand(0)->getType());
  return !isa<llvm::Argument, LoadInst, AtomicRMWInst, AtomicCmpXchgInst, PHINode, SelectInst, FreezeInst, BitCastInst,
              ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(value);
}

/// Whether it may be a step in putting a pointer together from pieces.
bool isIntegerArithmetic(const Instruction &instruction) {
  return instruction.getType()->isIntOrIntVectorTy() && !isa<CmpInst, FPToSIInst, FPToUIInst>(instruction);
}

/// Goes back from two pointers over the steps that move both equally far.
void stripCommonSteps(const Value *&one, const Value *&other) {
  while (isa<GEPOperator>(one) && isa<GEPOperator>(other)) {
    const auto &step = *cast<GEPOperator>(one);
    const auto &otherStep = *cast<GEPOperator>(other);
    if (step.getSourceElementType() != otherStep.getSourceElementType() || !equal(step.indices(), otherStep.indices()))
      return;
    one = step.getPointerOperand();
    other = otherStep.getPointerOperand();
  }
}

/// Of the part that `extractvalue` or `insertvalue` names.
uint64_t offsetAlong(Type *type, ArrayRef<unsigned> path, const DataLayout &layout) {
  uint64_t offset = 0;
  for (const unsigned index : path) {
    offset += offsetOfPart(type, index, layout);
    type = GetElementPtrInst::getTypeAtIndex(type, index);
  }
  return offset;
}

std::vector<const Instruction *> sitesIn(const Module &module) {
  std::vector<const Instruction *> sites;
  if (!ir::heapOf(module)) return sites;
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (ir::givesNewBlock(instruction)) sites.push_back(&instruction);
  return sites;
}

} // namespace

bool loadsVirtualTable(const Instruction &instruction) {
  const MDNode *kind = instruction.getMetadata(LLVMContext::MD_tbaa);
  return isa<LoadInst>(instruction) && instruction.getType()->isPointerTy() && kind && kind->isTBAAVtableAccess();
}

/// Says what each instruction and initializer moves and inspects.
class PointsTo::Graph {
public:
  Graph(const Module &module, const Regions &regions, const Offsets &offsets)
      : regions(regions), offsets(offsets), layout(module.getDataLayout()), sites(sitesIn(module)),
        flow(regions, ir::heapOf(module) ? regions.of(*ir::heapOf(module)) : nullptr, sites.size(), layout) {
    if (const GlobalVariable *heap = ir::heapOf(module))
      hostGivesNumbers = heap->hasAttribute(ir::hostGivesNumbersMark);
    const Mark inBlocks = module.getNamedMetadata(persistentModuleKey) ? Mark::Host : Mark::Shared;
    for (const auto [index, site] : enumerate(sites)) {
      const uint32_t number = flow.numberOfSite(index);
      flow.connect(AddressFlow::nodeOf(inBlocks), flow.cellOf(number, {}, 1, true));
      flow.addAddress(slotsOf(*site).first, number, {0, 0});
      if (ir::allocates(*site)) flow.connect(AddressFlow::nodeOf(Mark::Nowhere), slotsOf(*site).first);
    }
    for (const Region &region : regions.all()) {
      const auto *variable = dyn_cast<GlobalVariable>(region.object);
      if (ir::isHeap(*region.object))
        flow.connect(AddressFlow::nodeOf(inBlocks), flow.cellOf(region.number, {}, 1, true));
      else if (region.memory == ir::Memory::Buffer || region.memory == ir::Memory::Parameters)
        flow.connect(AddressFlow::nodeOf(Mark::Host), flow.cellOf(region.number, {}, 1, true));
      else if (ir::isShared(region.memory))
        flow.connect(AddressFlow::nodeOf(Mark::Shared), flow.cellOf(region.number, {}, 1, true));
      if (isPersistent(*region.object))
        flow.connect(AddressFlow::nodeOf(Mark::Host), flow.cellOf(region.number, {}, 1, true));
      if (variable && variable->hasInitializer()) addInitializer(region.number, *variable->getInitializer(), 0);
      if (region.object->getName() == ir::knownAddresses)
        for (const Value *address : variable->getInitializer()->operand_values())
          flow.connect(slotsOf(*address).first, AddressFlow::nodeOf(Mark::Host));
    }
    for (const Function &function : module)
      for (const Instruction &instruction : instructions(function)) addInstruction(instruction);
    flow.solve([&](const CallBase &call, const Function &callee) {
      if (call.arg_size() >= callee.arg_size()) bindCall(call, callee);
    });
  }

  SmallVector<const Region *, 4> regionsOf(const Value &pointer) { return flow.regionsOf(slotsOf(pointer).first); }
  SmallVector<const Region *, 4> addressesIn(const Value &value) { return flow.addressesIn(slotsOf(value).first); }
  SmallVector<const Region *, 4> storedRegions() const { return flow.storedRegions(); }
  bool holds(const Value &pointer, Mark mark) { return flow.holds(slotsOf(pointer).first, mark); }

private:
  uint64_t sizeOf(Type *type) const { return type->isSized() ? layout.getTypeStoreSize(type).getKnownMinValue() : 0; }

  Slots newSlots(uint64_t size) {
    const auto count = static_cast<unsigned>(std::clamp<uint64_t>(divideCeil(size, slotBytes), 1, maxSlots));
    return {flow.newNodes(count), count};
  }

  Slots slotsOf(const Value &value) {
    if (const auto known = values.find(&value); known != values.end()) return known->second;
    const auto *constant = dyn_cast<Constant>(&value);
    const bool isNumber = !constant && computes(value, layout);
    const Slots slots = constant ? slotsOfConstant(*constant) : newSlots(isNumber ? 0 : sizeOf(value.getType()));
    if (isNumber) flow.connect(AddressFlow::nodeOf(Mark::Number), slots.first);
    values.try_emplace(&value, slots);
    return slots;
  }

  Slots resultOf(const Function &function) {
    if (!results.contains(&function)) results.try_emplace(&function, newSlots(sizeOf(function.getReturnType())));
    return results.at(&function);
  }

  Slots slotsOfConstant(const Constant &constant) {
    Type *type = constant.getType();
    if (isa<UndefValue>(constant)) return newSlots(0);
    // A zero byte may be a piece of an address. A zero word cannot be the piece that names a region.
    if (constant.isNullValue() && sizeOf(type) >= 4) return slotsOfMark(Mark::Nowhere);
    if (isa<ConstantData>(constant)) return slotsOfMark(Mark::Number);
    const Slots slots = newSlots(sizeOf(type));
    if (isa<ConstantAggregate>(constant)) {
      for (const auto [index, part] : enumerate(constant.operand_values()))
        move(slotsOf(*part), 0, slots, offsetOfPart(type, index, layout), sizeOf(part->getType()));
    } else if (const Region *region = regions.of(*getUnderlyingObject(&constant, 0))) {
      flow.addAddress(slots.first, region->number, offsets.of(constant));
    } else if (isa<PtrToIntOperator>(constant)) {
      move(*constant.getOperand(0), slots);
    } else if (const auto *integer = dyn_cast_or_null<ConstantInt>(
                   Operator::getOpcode(&constant) == Instruction::IntToPtr ? constant.getOperand(0) : nullptr);
               integer && integer->getValue().isSignedIntN(32)) {
      return slotsOfMark(Mark::Nowhere);
    } else {
      ir::forEachGlobalIn(constant, [&](const GlobalValue &global) {
        if (const Region *mentioned = regions.of(global)) flow.addAddress(AddressFlow::exposed, mentioned->number, {});
      });
      move(slotsOfMark(Mark::Number), 0, slots, 0, sizeOf(type));
    }
    return slots;
  }

  void move(Slots from, uint64_t fromByte, Slots to, uint64_t toByte, uint64_t size) {
    for (uint64_t done = 0; done < size;) {
      flow.connect(from.at(fromByte + done), to.at(toByte + done));
      done += slotBytes - std::max((fromByte + done) % slotBytes, (toByte + done) % slotBytes);
    }
  }

  void move(const Value &from, Slots to) { move(slotsOf(from), 0, to, 0, sizeOf(from.getType())); }

  /// Any byte may end up anywhere.
  void scatter(const Value &from, Slots to) {
    for (const NodeId source : slotsOf(from).all())
      for (const NodeId destination : to.all()) flow.connect(source, destination);
  }

  void inspect(const Value &value) {
    if (value.getType()->isPtrOrPtrVectorTy() || !value.getType()->isSized() || isa<ConstantData>(value)) return;
    if (isa<Instruction>(value) && computes(value, layout)) return;
    const bool isWhole =
        value.getType()->getScalarType()->isIntegerTy() && value.getType()->getScalarSizeInBits() >= 64;
    for (const NodeId slot : slotsOf(value).all())
      flow.connect(slot, isWhole ? AddressFlow::exposed : AddressFlow::exposedButHost);
  }

  void addComputation(const Instruction &instruction) {
    if (readsOnlyLowWord(instruction)) return;
    for (const Value *operand : instruction.operand_values()) {
      inspect(*operand);
      if (isIntegerArithmetic(instruction) && isa<Instruction, llvm::Argument>(operand) &&
          operand->getType()->isIntOrIntVectorTy())
        for (const NodeId slot : slotsOf(*operand).all()) flow.connectHost(slot, slotsOf(instruction).first);
    }
  }

  std::optional<Offset> knownOffsetOf(const Value &pointer) const {
    const Offset offset = offsets.of(pointer);
    return offset.stride == 1 ? std::nullopt : std::optional(offset);
  }

  std::optional<NodeId> asInHeap(NodeId bits) {
    if (!hostGivesNumbers) return std::nullopt;
    const NodeId stored = flow.newNodes(1);
    flow.connectAsNumber(bits, stored);
    return stored;
  }

  /// Whatever its length, a copy between arrays of records takes each field to the same field.
  void addLongCopy(const Value &from, const Value &to) {
    for (int64_t skipped = 0; skipped < AddressFlow::commonPeriod; skipped += slotBytes) {
      const NodeId bytes = flow.newNodes(1);
      flow.addTransfer(slotsOf(from).first, {bytes, false, skipped, slotBytes, knownOffsetOf(from), true});
      flow.addTransfer(slotsOf(to).first, {bytes, true, skipped, slotBytes, knownOffsetOf(to), true, asInHeap(bytes)});
    }
  }

  /// Returns whether it is `to[i] = from[i]` on pieces smaller than a pointer, as in a loop that copies memory.
  bool addCopyOfPiece(const StoreInst &store) {
    const auto *load = dyn_cast<LoadInst>(store.getValueOperand());
    const auto *step = dyn_cast<GEPOperator>(store.getPointerOperand());
    if (!load || !step || !load->getType()->isIntegerTy() || step->hasAllConstantIndices() ||
        sizeOf(step->getSourceElementType()) >= slotBytes)
      return false;
    const Value *from = load->getPointerOperand();
    const Value *to = step;
    stripCommonSteps(from, to);
    if (to != step) addLongCopy(*from, *to);
    return to != step;
  }

  void addTransfer(const Value &pointer, uint64_t size, Slots value, bool writes, bool isPointer = false) {
    const std::optional<Offset> known = knownOffsetOf(pointer);
    size = std::min(size, unknownSize);
    for (uint64_t slot = 0; slot < value.count && slot * slotBytes < size; ++slot) {
      const uint64_t skipped = slot * slotBytes;
      const uint64_t bytes = slot + 1 < value.count ? std::min(slotBytes, size - skipped) : size - skipped;
      flow.addTransfer(slotsOf(pointer).first,
                       {value.at(skipped), writes, static_cast<int64_t>(skipped), static_cast<int64_t>(bytes), known,
                        false, writes && !isPointer ? asInHeap(value.at(skipped)) : std::nullopt});
    }
  }

  void addInitializer(uint32_t region, const Constant &constant, uint64_t offset) {
    if (isa<ConstantAggregate>(constant)) {
      for (const auto [index, part] : enumerate(constant.operand_values()))
        addInitializer(region, *cast<Constant>(part), offset + offsetOfPart(constant.getType(), index, layout));
    } else if (!isa<UndefValue>(constant)) {
      const auto size = static_cast<int64_t>(std::clamp<uint64_t>(sizeOf(constant.getType()), 1, unknownSize));
      flow.connect(slotsOf(constant).first, flow.cellOf(region, {0, static_cast<int64_t>(offset)}, size, true));
    }
  }

  void addAccess(const Instruction &instruction, const MemoryAccess &access) {
    if (const auto *store = dyn_cast<StoreInst>(&instruction); store && addCopyOfPiece(*store)) return;
    const uint64_t size = sizeOf(access.type);
    if (loadsVirtualTable(instruction)) {
      const Slots bits = newSlots(size);
      flow.connectConstants(bits.first, slotsOf(instruction).first);
      if (instruction.getModule()->getNamedMetadata(persistentModuleKey))
        flow.connectHost(bits.first, slotsOf(instruction).first);
      return addTransfer(*access.pointer, size, bits, false);
    }
    if (!isa<StoreInst>(instruction)) addTransfer(*access.pointer, size, slotsOf(instruction), false);
    if (!access.writes) return;
    const Value &operand = *instruction.getOperand(isa<StoreInst>(instruction) ? 0 : instruction.getNumOperands() - 1);
    const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    const bool isArithmetic = update && update->getOperation() != AtomicRMWInst::Xchg;
    if (isArithmetic || (isa<AtomicCmpXchgInst>(instruction) && !access.type->isPointerTy())) {
      inspect(instruction);
      inspect(*instruction.getOperand(1));
    }
    addTransfer(*access.pointer, size, slotsOf(operand), true, access.type->isPtrOrPtrVectorTy());
    if (isArithmetic) addTransfer(*access.pointer, size, slotsOfMark(Mark::Number), true);
  }

  void addMemoryIntrinsic(const MemIntrinsic &call) {
    const auto *length = dyn_cast<ConstantInt>(call.getLength());
    const uint64_t size = length ? length->getLimitedValue() : unknownSize;
    inspect(*call.getLength());
    if (const auto *copy = dyn_cast<MemTransferInst>(&call)) {
      if (size > maxSlots * slotBytes) return addLongCopy(*copy->getRawSource(), *copy->getRawDest());
      const Slots bytes = newSlots(size);
      addTransfer(*copy->getRawSource(), size, bytes, false);
      return addTransfer(*copy->getRawDest(), size, bytes, true);
    }
    const Value &byte = *cast<MemSetInst>(call).getValue();
    const bool clears = size >= 4 && PatternMatch::match(&byte, PatternMatch::m_Zero());
    addTransfer(*call.getRawDest(), size, clears ? slotsOfMark(Mark::Nowhere) : slotsOf(byte), true);
  }

  void addCall(const CallBase &call) {
    if (const auto *intrinsic = dyn_cast<MemIntrinsic>(&call)) return addMemoryIntrinsic(*intrinsic);
    if (const auto *callee = dyn_cast<Function>(call.getCalledOperand())) bindCall(call, *callee);
    if (!call.getCalledFunction()) flow.addCall(slotsOf(*call.getCalledOperand()).first, call);
  }

  void bindCall(const CallBase &call, const Function &callee) {
    if (!callee.isDeclaration()) {
      for (const auto [argument, parameter] : zip(call.args(), callee.args())) move(*argument, slotsOf(parameter));
      return move(resultOf(callee), 0, slotsOf(call), 0, sizeOf(call.getType()));
    }
    for (const Value *argument : call.args()) inspect(*argument);
    if (computes(call, layout)) return addComputation(call);
    for (const NodeId slot : slotsOf(call).all()) {
      flow.forgetOffset(slot);
      if (!call.getType()->isPointerTy()) flow.connect(AddressFlow::nodeOf(Mark::Number), slot);
    }
    for (const Value *argument : call.args())
      if (argument->getType()->isPointerTy()) scatter(*argument, slotsOf(call));
  }

  void addStep(const GEPOperator &step, Slots result) {
    for (const Value *index : step.indices()) inspect(*index);
    const Value &base = *step.getPointerOperand();
    const Slots from = slotsOf(base);
    // An offset from null, or from any other constant number, is the address itself.
    const bool isNumber = !step.isInBounds() && isa<Constant>(base) && from.first == AddressFlow::nodeOf(Mark::Nowhere);
    for (const auto [lane, slot] : enumerate(result.all())) {
      if (isNumber) flow.connect(AddressFlow::nodeOf(Mark::Number), slot);
      flow.addStep(from.at(lane * slotBytes), step, slot);
    }
    if (isNumber)
      for (const Value *index : step.indices()) scatter(*index, result);
  }

  void addPointerFromInteger(const Value &integer, Slots result) {
    SmallVector<const Value *> pointers;
    if (!computes(integer, layout) || !isNearPointer(integer, pointers, layout)) return scatter(integer, result);
    for (const Value *pointer : pointers) scatter(*pointer, result);
    for (const NodeId slot : result.all()) flow.forgetOffset(slot);
  }

  void addMove(const Instruction &instruction, Slots result) {
    const auto operand = [&](unsigned index) -> const Value & { return *instruction.getOperand(index); };
    if (const auto *part = dyn_cast<ExtractValueInst>(&instruction))
      return move(slotsOf(operand(0)), offsetAlong(operand(0).getType(), part->getIndices(), layout), result, 0,
                  sizeOf(part->getType()));
    if (const auto *whole = dyn_cast<InsertValueInst>(&instruction)) {
      move(operand(0), result);
      return move(slotsOf(operand(1)), 0, result, offsetAlong(whole->getType(), whole->getIndices(), layout),
                  sizeOf(operand(1).getType()));
    }
    const bool keepsPlaces = isa<PHINode, SelectInst, FreezeInst, BitCastInst>(instruction);
    for (const Use &use : instruction.operands()) {
      const bool isIndex = isa<ExtractElementInst, InsertElementInst>(instruction) && &use + 1 == instruction.op_end();
      if (isIndex || (isa<SelectInst>(instruction) && use.getOperandNo() == 0))
        inspect(*use);
      else if (keepsPlaces || (isa<InsertElementInst>(instruction) && use.getOperandNo() == 0))
        move(*use, result);
      else
        scatter(*use, result);
    }
  }

  void addInstruction(const Instruction &instruction) {
    if (!sites.empty() && ir::givesNewBlock(instruction)) return;
    if (const std::optional<MemoryAccess> access = accessAt(instruction)) return addAccess(instruction, *access);
    if (const auto *call = dyn_cast<CallBase>(&instruction)) return addCall(*call);
    if (const auto *exit = dyn_cast<ReturnInst>(&instruction); exit && exit->getReturnValue())
      return move(*exit->getReturnValue(), resultOf(*exit->getFunction()));
    if (computes(instruction, layout)) return addComputation(instruction);
    const Slots result = slotsOf(instruction);
    if (const Region *region = regions.of(instruction)) {
      inspect(*instruction.getOperand(0));
      return flow.addAddress(result.first, region->number, offsets.of(instruction));
    }
    if (const auto *step = dyn_cast<GEPOperator>(&instruction)) return addStep(*step, result);
    if (isa<IntToPtrInst>(instruction)) return addPointerFromInteger(*instruction.getOperand(0), result);
    addMove(instruction, result);
  }

  const Regions &regions;
  const Offsets &offsets;
  const DataLayout &layout;
  const std::vector<const Instruction *> sites;
  bool hostGivesNumbers = false;
  AddressFlow flow;
  DenseMap<const Value *, Slots> values;
  DenseMap<const Function *, Slots> results;
};

PointsTo::PointsTo(Module &module)
    : regions(module), offsets(module), graph(std::make_unique<Graph>(module, regions, offsets)) {
  const NotedFindings notes(regions);
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module))
    if (std::optional<Finding> finding = notes.at(*instruction))
      noted.try_emplace(accessAt(*instruction)->pointer, std::move(*finding));
}

PointsTo::~PointsTo() = default;

Finding PointsTo::find(const Value &pointer) const {
  if (const auto known = noted.find(&pointer); known != noted.end()) return known->second;
  return {graph->regionsOf(pointer), graph->holds(pointer, Mark::Number) || graph->holds(pointer, Mark::Host),
          graph->holds(pointer, Mark::Shared), graph->holds(pointer, Mark::Nowhere)};
}

SmallVector<const Region *, 4> PointsTo::regionsOf(const Value &pointer) const { return find(pointer).regions; }

SmallVector<const Region *, 4> PointsTo::targetsOf(const Value &pointer, bool writes) const {
  SmallVector<const Region *, 4> targets = regionsOf(pointer);
  erase_if(targets, [&](const Region *region) {
    return (writes && !region->isWritable()) || (!region->size && region->memory != ir::Memory::Buffer);
  });
  return targets;
}

SmallVector<const Region *, 4> PointsTo::addressesIn(const Value &value) const { return graph->addressesIn(value); }

SmallVector<const Region *, 4> PointsTo::storedRegions() const { return graph->storedRegions(); }

bool PointsTo::mayComeFromHost(const Value &value) const { return graph->holds(value, Mark::Host); }

bool PointsTo::mayBeForged(const Value &pointer) const { return find(pointer).mayBeForged; }

bool PointsTo::mayComeFromOthers(const Value &pointer) const {
  const Finding finding = find(pointer);
  return finding.mayBeForged || finding.mayBeShared;
}

bool PointsTo::isAlwaysAddress(const Value &pointer) const {
  const Finding finding = find(pointer);
  return !finding.mayBeForged && !finding.mayBeNull;
}

void noteFindings(Module &module, const PointsTo &pointsTo, function_ref<uint32_t(const Region &)> labelOf) {
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module))
    if (const std::optional<MemoryAccess> access = accessAt(*instruction))
      noteFinding(*instruction, pointsTo.find(*access->pointer), labelOf);
}

} // namespace unpoint::lower
