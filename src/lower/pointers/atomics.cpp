#include "lower/pointers/atomics.h"

#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/program_order.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

void makePlain(Instruction &instruction) {
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *store = dyn_cast<StoreInst>(&instruction))
    store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    lowerAtomicRMWInst(update);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&instruction));
}

void addFence(Instruction &before, const Context &context) {
  IRBuilder<> builder(&before);
  if (context.target.hasFences) {
    ir::callOperation(builder, Op::Fence, builder.getVoidTy());
    return;
  }
  ir::markUnsupported(builder, {concat("the ", context.target.name,
                                       " target has only relaxed atomics, and this one orders other accesses"),
                                "use memory_order_relaxed, and order accesses with a barrier"});
}

/// Replaces the value at the access by `next(old)`, by swapping the word that holds it until no one else got between.
/// Returns the old value, with the builder at the instruction.
Value *updateByCompareAndSwap(Instruction &instruction, const MemoryAccess &access, IRBuilder<> &builder,
                              function_ref<Value *(Value *)> next) {
  Type *word = builder.getInt32Ty();
  IntegerType *bits = builder.getIntNTy(access.type->getPrimitiveSizeInBits());
  Value *address = access.pointer;
  Value *shift = builder.getInt32(0);
  if (access.alignment < 4) {
    Value *lead = builder.CreateAnd(builder.CreatePtrToInt(address, word), 3);
    address = builder.CreateInBoundsPtrAdd(address, builder.CreateNeg(lead));
    shift = builder.CreateShl(lead, 3);
  }
  LoadInst *first = builder.CreateAlignedLoad(word, address, Align(4));
  first->setAtomic(relaxed);

  BasicBlock *done = instruction.getParent();
  BasicBlock *head = done->splitBasicBlockBefore(&instruction);
  BasicBlock *attempt = BasicBlock::Create(builder.getContext(), "", done->getParent(), done);
  head->getTerminator()->setSuccessor(0, attempt);
  builder.SetInsertPoint(attempt);
  PHINode *expected = builder.CreatePHI(word, 2, "expected");
  Value *old = builder.CreateBitCast(builder.CreateTrunc(builder.CreateLShr(expected, shift), bits), access.type);
  Value *placed = builder.CreateShl(builder.CreateZExt(builder.CreateBitCast(next(old), bits), word), shift);
  Value *others = builder.CreateNot(builder.CreateShl(builder.getInt32(bits->getBitMask()), shift));
  Value *desired = builder.CreateOr(builder.CreateAnd(expected, others), placed);
  Value *outcome = builder.CreateAtomicCmpXchg(address, expected, desired, Align(4), relaxed, relaxed);
  expected->addIncoming(first, head);
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), attempt);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, attempt);
  builder.SetInsertPoint(&instruction);
  return old;
}

bool isNative(const Instruction &instruction, const MemoryAccess &access) {
  if (isa<LoadInst>(instruction)) return true;
  if (isa<StoreInst>(instruction)) return access.type->getPrimitiveSizeInBits() == 32;
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return access.type->isIntegerTy(32) && (!update || atomicOperation(update->getOperation()));
}

void emulate(Instruction &instruction, const MemoryAccess &access) {
  IRBuilder<> builder(&instruction);
  Value *old = updateByCompareAndSwap(instruction, access, builder, [&](Value *current) {
    if (isa<StoreInst>(instruction)) return instruction.getOperand(0);
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      return buildAtomicRMWValue(update->getOperation(), builder, current, update->getValOperand());
    return builder.CreateSelect(builder.CreateICmpEQ(current, instruction.getOperand(1)), instruction.getOperand(2),
                                current);
  });
  if (isa<AtomicCmpXchgInst>(instruction)) {
    Value *swapped = builder.CreateICmpEQ(old, instruction.getOperand(1));
    old = builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(instruction.getType()), old, 0), swapped,
                                    1);
  }
  if (!isa<StoreInst>(instruction)) instruction.replaceAllUsesWith(old);
  instruction.eraseFromParent();
}

void expandShared(Instruction &instruction, const Context &context) {
  const MemoryAccess access = *accessAt(instruction);
  const uint64_t size = instruction.getDataLayout().getTypeStoreSize(access.type);
  if (size > 4 || access.alignment < size) {
    return ir::replaceWithUnsupported(
        instruction, {size > 4 ? concat("a GPU has no ", 8 * size, "-bit atomics") : "this atomic is not aligned",
                      "use an aligned atomic of 32 bits or fewer"});
  }
  const AtomicOrdering ordering = ir::orderingOf(instruction);
  if (isReleaseOrStronger(ordering)) addFence(instruction, context);
  if (isAcquireOrStronger(ordering)) {
    Instruction *next = instruction.getNextNode();
    addFence(*next, context);
    next->getPrevNode()->setDebugLoc(instruction.getDebugLoc());
  }
  if (!isNative(instruction, access)) emulate(instruction, access);
}

} // namespace

std::optional<Op> atomicOperation(AtomicRMWInst::BinOp update) {
  switch (update) {
  case AtomicRMWInst::Xchg: return Op::AtomicExchange;
  case AtomicRMWInst::Add: return Op::AtomicAdd;
  case AtomicRMWInst::Sub: return Op::AtomicSub;
  case AtomicRMWInst::And: return Op::AtomicAnd;
  case AtomicRMWInst::Or: return Op::AtomicOr;
  case AtomicRMWInst::Xor: return Op::AtomicXor;
  case AtomicRMWInst::UMin: return Op::AtomicUMin;
  case AtomicRMWInst::UMax: return Op::AtomicUMax;
  case AtomicRMWInst::Min: return Op::AtomicSMin;
  case AtomicRMWInst::Max: return Op::AtomicSMax;
  default: return std::nullopt;
  }
}

bool expandAtomics(Module &module, Context &context) {
  std::vector<Instruction *> atomics = ir::instructionsOf<Instruction>(module);
  std::erase_if(atomics, [](const Instruction *instruction) { return !instruction->isAtomic(); });
  if (atomics.empty()) return false;

  std::vector<bool> isShared;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  for (const Instruction *atomic : atomics) {
    const std::optional<MemoryAccess> access = accessAt(*atomic);
    isShared.push_back(access && any_of(pointsTo.regionsOf(*access->pointer),
                                        [](const Region *region) { return ir::isShared(region->memory); }));
  }
  for (const auto [index, atomic] : enumerate(atomics)) {
    if (const auto *fence = dyn_cast<FenceInst>(atomic)) {
      if (fence->getSyncScopeID() != SyncScope::SingleThread) addFence(*atomic, context);
      atomic->eraseFromParent();
    } else if (isShared[index]) {
      expandShared(*atomic, context);
    } else {
      makePlain(*atomic);
    }
  }
  return true;
}

} // namespace unpoint::lower
