#include "lower/pointers/locks.h"

#include "core/stages.h"
#include "ir/accesses.h"
#include "ir/operations.h"
#include "ir/reconvergence.h"
#include "lower/pointers/atomics.h"
#include "lower/resources.h"
#include "lower/subgroups/convergence.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr uint32_t lockCount = 1021; // a prime, so that any stride spreads over all
constexpr Align word = Align::Constant<4>();

/// Returns the block that makes an attempt.
BasicBlock *acquire(Value *lock, AtomicOrdering ordering, Instruction &before, IRBuilder<> &builder) {
  BasicBlock *held = before.getParent();
  BasicBlock *head = held->splitBasicBlockBefore(&before);
  BasicBlock *attempt = BasicBlock::Create(builder.getContext(), "", held->getParent(), held);
  head->getTerminator()->setSuccessor(0, attempt);
  builder.SetInsertPoint(attempt);
  Value *wasHeld = builder.CreateAtomicRMW(AtomicRMWInst::Xchg, lock, builder.getInt32(1), word, ordering);
  builder.CreateCondBr(builder.CreateIsNull(wasHeld), held, attempt);
  builder.SetInsertPoint(&before);
  return attempt;
}

/// Ends the critical section within the loop that takes the lock, so that no lane holds it while another of its
/// subgroup tries. Returns what `old` is after the loop.
Value *releaseWithinLoop(BasicBlock &attempt, Value *old, Instruction &before, IRBuilder<> &builder) {
  BasicBlock *after = before.getParent();
  BasicBlock *held = after->splitBasicBlockBefore(&before);
  BasicBlock *latch = BasicBlock::Create(builder.getContext(), "", after->getParent(), after);
  held->getTerminator()->setSuccessor(0, latch);
  attempt.getTerminator()->replaceSuccessorWith(&attempt, latch);
  builder.SetInsertPoint(latch);
  const auto ifHeld = [&](Value *value) {
    PHINode *phi = builder.CreatePHI(value->getType(), 2);
    phi->addIncoming(value, held);
    phi->addIncoming(Constant::getNullValue(value->getType()), &attempt);
    return phi;
  };
  Value *isDone = ifHeld(builder.getInt32(1));
  old = ifHeld(old);
  ir::markControl(builder, ir::reconvergenceMarker);
  // A driver that knew the holder to leave would move the section out of the loop.
  builder.CreateCondBr(builder.CreateICmpNE(isDone, ir::callOperation(builder, Op::OpaqueZero, builder.getInt32Ty())),
                       after, &attempt);
  builder.SetInsertPoint(&before);
  return old;
}

Value *loadWords(Value *pointer, IntegerType *bits, IRBuilderBase &builder) {
  Value *whole = ConstantInt::get(bits, 0);
  for (uint64_t at = 0; at < bits->getBitWidth(); at += 32) {
    LoadInst *part = builder.CreateAlignedLoad(builder.getInt32Ty(),
                                               builder.CreateInBoundsPtrAdd(pointer, builder.getInt64(at / 8)), word);
    part->setAtomic(AtomicOrdering::Monotonic);
    whole = builder.CreateOr(builder.CreateShl(builder.CreateZExt(part, bits), at), whole);
  }
  return whole;
}

void storeWords(Value *pointer, Value *whole, IRBuilderBase &builder) {
  for (uint64_t at = 0; at < whole->getType()->getIntegerBitWidth(); at += 32)
    builder
        .CreateAlignedStore(builder.CreateTrunc(builder.CreateLShr(whole, at), builder.getInt32Ty()),
                            builder.CreateInBoundsPtrAdd(pointer, builder.getInt64(at / 8)), word)
        ->setAtomic(AtomicOrdering::Monotonic);
}

} // namespace

Locks::Locks(Module &module, Context &context)
    : module(module), context(context),
      mustNotYield(abilitiesOf(context.signature.stage).hasWorkgroups && !context.hasReverseMode() &&
                   !convergingFunctions(module).empty()) {}

Value *Locks::lockFor(Value *pointer, bool staysInWorkgroup, IRBuilderBase &builder) {
  if (!table) {
    constexpr uint32_t size = 4 * lockCount;
    table = declareMemory(module, ir::Memory::Buffer, size, "locks");
    ir::setResource(
        *table,
        addInternalBuffer(context, {.role = InternalBuffer::Role::Locks, .size = size, .access = Access::ReadWrite}));
  }
  Value *key = builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt32Ty()), 3);
  if (staysInWorkgroup)
    for (uint32_t axis = 0; axis < 3; ++axis)
      key = builder.CreateAdd(builder.CreateMul(key, builder.getInt32(31)),
                              ir::callOperation(builder, Op::GroupId, builder.getInt32Ty(), {builder.getInt32(axis)}));
  return builder.CreateInBoundsGEP(builder.getInt32Ty(), table, builder.CreateURem(key, builder.getInt32(lockCount)));
}

void Locks::guard(Instruction &atomic, bool stayInWorkgroup) {
  const ir::MemoryAccess access = *ir::accessAt(atomic);
  IRBuilder<> builder(&atomic);
  IntegerType *bits = builder.getIntNTy(module.getDataLayout().getTypeStoreSizeInBits(access.type));
  const AtomicOrdering ordering =
      context.target.hasFences ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::Monotonic;
  // A bad pointer must trap here, and not with the lock held.
  if (access.writes)
    builder.CreateAtomicRMW(AtomicRMWInst::Or, access.pointer, builder.getInt32(0), word, AtomicOrdering::Monotonic);
  else
    loadWords(access.pointer, builder.getInt32Ty(), builder);
  Value *lock = lockFor(access.pointer, stayInWorkgroup, builder);
  BasicBlock *attempt = acquire(lock, ordering, atomic, builder);
  Value *old = builder.CreateBitOrPointerCast(loadWords(access.pointer, bits, builder), access.type);
  if (access.writes)
    storeWords(access.pointer, builder.CreateBitOrPointerCast(valueAfter(atomic, old, builder), bits), builder);
  // The scheduler's barrier then stands between this holder and the next.
  if (!context.target.hasFences) ir::markControl(builder, ir::yieldMarker);
  builder.CreateAlignedStore(builder.getInt32(0), lock, word)->setAtomic(ordering);
  if (context.target.hasFences && mustNotYield) old = releaseWithinLoop(*attempt, old, atomic, builder);
  replaceAtomic(atomic, old, builder);
}

} // namespace unpoint::lower
