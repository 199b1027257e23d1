#include "lower/pointers/points_to.h"

#include "ir/reachable.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// In a set, the number that no region has stands for a pointer that the host wrote.
constexpr uint32_t fromHost = 0;
/// Past this many ways to access one region, the rest count as touching all of it. That keeps the work linear.
constexpr size_t maxCells = 48;

/// Whether an integer is plainly a pointer's address, moved or masked too little to reach another region.
bool isNearPointer(const Value &integer, const DataLayout &layout, unsigned depth = 0) {
  const auto *source = dyn_cast<Operator>(&integer);
  if (!source || depth > MaxAnalysisRecursionDepth) return false;
  const auto isNear = [&](unsigned operand) { return isNearPointer(*source->getOperand(operand), layout, depth + 1); };
  const auto isSmall = [&](unsigned operand) {
    return ComputeMaxSignificantBits(source->getOperand(operand), layout) <= 32;
  };
  switch (source->getOpcode()) {
  case Instruction::PtrToInt: return true;
  case Instruction::Select: return isNear(1) && isNear(2);
  case Instruction::Sub: return isNear(0) && isSmall(1);
  case Instruction::Add:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor: return (isNear(0) && isSmall(1)) || (isNear(1) && isSmall(0));
  default: return false;
  }
}

/// A pointer that is somehow rebuilt from such a result counts as one of unclear origin.
bool losesAddresses(const Instruction &instruction) {
  const bool isFloatArithmetic = isa<BinaryOperator>(instruction) && instruction.getType()->isFPOrFPVectorTy();
  return isFloatArithmetic || isa<CmpInst, SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(instruction);
}

bool makesAnInteger(const Constant &constant) {
  if (isa<GlobalValue, ConstantData>(constant)) return false;
  return isa<PtrToIntOperator>(constant) ||
         any_of(constant.operand_values(), [](const Value *part) { return makesAnInteger(*cast<Constant>(part)); });
}

} // namespace

std::optional<MemoryAccess> accessAt(const Instruction &instruction) {
  const bool isAtomic = instruction.isAtomic() || instruction.isVolatile();
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return MemoryAccess{load->getOperand(0), load->getType(), load->getAlign(), false, isAtomic};
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return MemoryAccess{store->getOperand(1), store->getOperand(0)->getType(), store->getAlign(), true, isAtomic};
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return MemoryAccess{update->getOperand(0), update->getType(), update->getAlign(), true, true};
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return MemoryAccess{swap->getOperand(0), swap->getOperand(1)->getType(), swap->getAlign(), true, true};
  return std::nullopt;
}

PointsTo::PointsTo(Module &module, bool detectsOverflow)
    : regions(module), offsets(module, detectsOverflow), layout(module.getDataLayout()),
      contents(regions.all().size() + 1) {
  exposed = newNode();
  loadedIntegers = newNode();
  integers = newNode();
  Set mark;
  mark.set(integerMark());
  include(integers, mark);
  Set host;
  host.set(fromHost);
  for (const Region &region : regions.all()) {
    const auto *variable = dyn_cast<GlobalVariable>(region.object);
    if (region.memory == ir::Memory::Buffer || region.memory == ir::Memory::Parameters)
      include(cellOf(region.number, {}, true), host);
    else if (variable && variable->hasInitializer())
      addInitializer(region.number, *variable->getInitializer(), 0);
  }
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function)) addInstruction(instruction);
  solve();
}

void PointsTo::solve() {
  const auto isFromNowhere = [&](NodeId pointer) {
    Set set = nodes[pointer].set;
    set.reset(fromHost);
    return set == nodes[integers].set;
  };
  while (!work.empty()) {
    for (; !work.empty(); work.pop_front()) passOn(work.front());
    // A pointer that was only ever written as integers may have been rebuilt from any address that became one.
    for (const NodeId pointer : filter_to_vector(loadedPointers, isFromNowhere)) {
      connect(exposed, pointer);
      connect(loadedIntegers, pointer);
    }
  }
}

SmallVector<const Region *, 4> PointsTo::regionsOf(const Value &pointer) const {
  Set set;
  if (const auto *constant = dyn_cast<Constant>(&pointer))
    set = mentionedBy(*constant);
  else if (const auto node = valueNodes.find(&pointer); node != valueNodes.end())
    set = nodes[node->second].set;
  SmallVector<const Region *, 4> found;
  for (const uint32_t number : withHostBuffers(std::move(set))) found.push_back(&regions[number]);
  return found;
}

SmallVector<const Region *, 4> PointsTo::targetsOf(const Value &pointer, bool writes) const {
  SmallVector<const Region *, 4> targets = regionsOf(pointer);
  erase_if(targets, [&](const Region *region) {
    return (writes && !region->isWritable()) || (!region->size && region->memory != ir::Memory::Buffer);
  });
  return targets;
}

PointsTo::Set PointsTo::mentionedBy(const Constant &constant) const {
  Set set;
  ir::forEachGlobalIn(constant, [&](const GlobalValue &global) {
    if (const Region *region = regions.of(global)) set.set(region->number);
  });
  return set;
}

PointsTo::Set PointsTo::withHostBuffers(Set set) const {
  if (set.test(fromHost))
    for (const Region &buffer : regions.buffers()) set.set(buffer.number);
  set.reset(fromHost);
  set.reset(integerMark());
  return set;
}

PointsTo::NodeId PointsTo::newNode() {
  nodes.emplace_back();
  return static_cast<NodeId>(nodes.size() - 1);
}

PointsTo::NodeId PointsTo::nodeOf(const Value &value) {
  const auto [entry, isNew] = valueNodes.try_emplace(&value);
  if (!isNew) return entry->second;
  const NodeId node = entry->second = newNode();
  if (const auto *constant = dyn_cast<Constant>(&value)) {
    include(node, mentionedBy(*constant));
    if (makesAnInteger(*constant)) connect(node, exposed);
  }
  return node;
}

PointsTo::NodeId PointsTo::resultOf(const Function &function) {
  const auto [entry, isNew] = resultNodes.try_emplace(&function);
  if (isNew) entry->second = newNode();
  return entry->second;
}

PointsTo::NodeId PointsTo::cellOf(uint32_t region, Span span, bool writes) {
  auto &cells = writes ? contents[region].written : contents[region].read;
  if (cells.size() >= maxCells && !cells.contains(span)) span = {};
  const auto [entry, isNew] = cells.try_emplace(span);
  if (!isNew) return entry->second;
  const NodeId cell = entry->second = newNode();
  for (const auto &[other, otherCell] : writes ? contents[region].read : contents[region].written)
    if (span.offset.overlaps(span.size, other.offset, other.size))
      connect(writes ? cell : otherCell, writes ? otherCell : cell);
  return cell;
}

void PointsTo::include(NodeId node, const Set &set) {
  Node &target = nodes[node];
  Set added;
  added.intersectWithComplement(set, target.set);
  if (added.empty()) return;
  if (target.unsent.empty()) work.push_back(node);
  target.set |= added;
  target.unsent |= added;
}

void PointsTo::connect(NodeId from, NodeId to) {
  if (from == to || !edges.insert({from, to}).second) return;
  nodes[from].successors.push_back(to);
  include(to, nodes[from].set);
}

void PointsTo::flow(const Value &from, NodeId to) {
  if (isa<Instruction, llvm::Argument, Constant>(from) && !isa<ConstantData>(from)) connect(nodeOf(from), to);
}

void PointsTo::addTransfer(const Value &pointer, std::optional<uint64_t> size, NodeId value, bool writes) {
  Span span;
  if (const Offset offset = offsets.of(pointer); size && offset.stride != 1)
    span = {{offset.stride, offset.bias}, static_cast<int64_t>(std::min<uint64_t>(*size, INT32_MAX))};
  nodes[nodeOf(pointer)].transfers.push_back({value, span, writes});
}

void PointsTo::addInitializer(uint32_t region, const Constant &constant, uint64_t offset) {
  if (isa<ConstantData>(constant)) return;
  if (constant.getType()->isAggregateType()) {
    for (const auto [index, part] : enumerate(constant.operand_values()))
      addInitializer(region, *cast<Constant>(part), offset + offsetOfPart(constant.getType(), index, layout));
    return;
  }
  const auto size = static_cast<int64_t>(layout.getTypeStoreSize(constant.getType()));
  flow(constant, cellOf(region, {{0, static_cast<int64_t>(offset)}, size}, true));
}

void PointsTo::addAccess(const Instruction &access) {
  const MemoryAccess what = *accessAt(access);
  const uint64_t size = layout.getTypeStoreSize(what.type);
  if (!isa<StoreInst>(access)) addTransfer(*what.pointer, size, nodeOf(access), false);
  if (isa<LoadInst>(access) && what.type->isPointerTy()) loadedPointers.push_back(nodeOf(access));
  if (isa<LoadInst>(access) && what.type->isIntOrIntVectorTy()) connect(nodeOf(access), loadedIntegers);
  if (!what.writes) return;
  const Value *stored = access.getOperand(isa<StoreInst>(access) ? 0 : access.getNumOperands() - 1);
  if (isa<ConstantData>(stored)) return;
  addTransfer(*what.pointer, size, nodeOf(*stored), true);
  if (what.type->isIntOrIntVectorTy()) addTransfer(*what.pointer, size, integers, true);
}

void PointsTo::addCall(const CallBase &call) {
  if (const auto *copy = dyn_cast<MemTransferInst>(&call)) {
    std::optional<uint64_t> size;
    if (const auto *length = dyn_cast<ConstantInt>(copy->getLength())) size = length->getZExtValue();
    const NodeId bytes = newNode();
    addTransfer(*copy->getRawSource(), size, bytes, false);
    addTransfer(*copy->getRawDest(), size, bytes, true);
  } else if (const auto *fill = dyn_cast<MemSetInst>(&call)) {
    if (!isa<ConstantData>(fill->getValue())) addTransfer(*fill->getRawDest(), {}, nodeOf(*fill->getValue()), true);
  } else if (const auto *callee = dyn_cast<Function>(call.getCalledOperand())) {
    bindCall(call, *callee);
  } else {
    nodes[nodeOf(*call.getCalledOperand())].calls.push_back(&call);
  }
}

void PointsTo::bindCall(const CallBase &call, const Function &callee) {
  if (callee.isDeclaration()) {
    for (const Value *argument : call.args()) flow(*argument, nodeOf(call));
    return;
  }
  for (const auto [argument, parameter] : zip(call.args(), callee.args())) flow(*argument, nodeOf(parameter));
  connect(resultOf(callee), nodeOf(call));
}

void PointsTo::addInstruction(const Instruction &instruction) {
  if (accessAt(instruction)) return addAccess(instruction);
  if (const auto *call = dyn_cast<CallBase>(&instruction)) return addCall(*call);
  if (const auto *exit = dyn_cast<ReturnInst>(&instruction); exit && exit->getReturnValue())
    return flow(*exit->getReturnValue(), resultOf(*exit->getFunction()));
  if (instruction.getType()->isVoidTy() || losesAddresses(instruction)) return;

  const NodeId node = nodeOf(instruction);
  if (const Region *region = regions.of(instruction)) {
    Set own;
    own.set(region->number);
    return include(node, own);
  }
  if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
    flow(*step->getPointerOperand(), node);
    // An offset from null, or from any other number, is the address itself.
    if (step->isInBounds() || !isa<Constant>(step->getPointerOperand()) || !nodes[node].set.empty()) return;
  }
  for (const Value *operand : instruction.operand_values()) flow(*operand, node);
  if (isa<PtrToIntInst, PtrToAddrInst>(instruction)) connect(node, exposed);
  if (isa<IntToPtrInst>(instruction) && !isNearPointer(*instruction.getOperand(0), layout)) connect(exposed, node);
}

void PointsTo::passOn(NodeId id) {
  Node &node = nodes[id];
  const Set added = std::exchange(node.unsent, Set());
  for (const NodeId successor : node.successors) include(successor, added);
  if (node.transfers.empty() && node.calls.empty()) return;
  for (const uint32_t number : withHostBuffers(added)) {
    for (const Transfer &transfer : node.transfers) {
      if (!transfer.writes)
        connect(cellOf(number, transfer.span, false), transfer.value);
      else if (regions[number].isWritable())
        connect(transfer.value, cellOf(number, transfer.span, true));
    }
    if (const auto *callee = dyn_cast<Function>(regions[number].object))
      for (const CallBase *call : node.calls)
        if (call->arg_size() >= callee->arg_size()) bindCall(*call, *callee);
  }
}

} // namespace unpoint::lower
