#include "lower/autodiff/tape_pool.h"

#include "core/dispatch_limits.h"
#include "ir/markers.h"
#include "lower/resources.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

constexpr Align word = Align::Constant<4>();

bool hasFences(const TargetDescription &target) { return target.hasFences && !target.fencesAreRecent; }

/// A chunk changes hands by a fence. A later replica stops before the reverse sweep, and would not hand its chunks on.
bool reusesChunks(const Kernel &kernel) {
  return hasFences(kernel.context.target) && (kernel.replicas.areRedundant() || none_of(seq(3U), [&](unsigned axis) {
                                                return kernel.replicas.lieAlong(axis);
                                              }));
}

} // namespace

bool TapePool::suits(const Kernel &kernel) {
  // The languages without fences also have few bindings. WebGPU promises eight, and the status needs one too.
  constexpr ptrdiff_t maxOtherBuffers = 6;
  const Context &context = kernel.context;
  const auto mayBeBuffer = [](ir::Resource resource) {
    return resource.kind == ir::Resource::Kind::Argument || resource.kind == ir::Resource::Kind::Internal;
  };
  return context.options.tapeBufferBytes && kernel.isLast &&
         (hasFences(context.target) || count_if(context.resources, mayBeBuffer) <= maxOtherBuffers);
}

TapePool::TapePool(const Kernel &kernel, uint32_t wordsOfRows)
    : kernel(kernel), builder(kernel.function.getContext()), chunkWords(std::max(wordsOfRows + 1, tapeWordsPerFlag)),
      chunkCount(std::max(1U, kernel.context.options.tapeBufferBytes / 4 / (chunkWords + 1))) {
  const uint32_t size = 4 * chunkCount * (chunkWords + 1);
  buffer = declareMemory(kernel.module(), ir::Memory::Buffer, size, "tape");
  buffer->addAttribute(neverAwaitedMark);
  ir::setResource(*buffer,
                  addInternalBuffer(kernel.context,
                                    {.role = InternalBuffer::Role::Tape, .size = size, .access = Access::ReadWrite}));
}

Value *TapePool::wordAt(Value *index) { return builder.CreateInBoundsGEP(builder.getInt32Ty(), buffer, index); }

Value *TapePool::startOf(Value *chunk) {
  return builder.CreateAdd(builder.CreateMul(chunk, builder.getInt32(chunkWords)), builder.getInt32(chunkCount));
}

/// Tries each chunk once, from a place that differs between invocations.
std::pair<Value *, Value *> TapePool::findFree(Value *below) {
  constexpr uint32_t spreader = 2654435761;
  Value *start = below;
  for (const unsigned axis : seq(3U))
    start = builder.CreateMul(builder.CreateAdd(start, inputAlong(axis, Op::GlobalId, builder)),
                              builder.getInt32(spreader));
  start = builder.CreateLShr(builder.CreateAdd(start, builder.getInt32(spreader)), 4);

  Instruction &next = *builder.GetInsertPoint();
  const DebugLoc position = builder.getCurrentDebugLocation();
  const auto [body, tries] = SplitBlockAndInsertSimpleForLoop(builder.getInt32(chunkCount), next.getIterator());
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(position);
  Value *chunk = builder.CreateURem(builder.CreateAdd(start, tries), builder.getInt32(chunkCount), "chunk");
  Value *wasTaken =
      builder.CreateAtomicRMW(AtomicRMWInst::Xchg, wordAt(chunk), builder.getInt32(1), word, AtomicOrdering::Acquire);
  auto *latch = cast<BranchInst>(body->getParent()->getTerminator());
  builder.SetInsertPoint(latch);
  latch->setCondition(builder.CreateOr(builder.CreateIsNull(wasTaken), latch->getCondition()));

  builder.SetInsertPoint(&next);
  builder.SetCurrentDebugLocation(position);
  return {chunk, builder.CreateIsNotNull(wasTaken)};
}

std::pair<Value *, Value *> TapePool::takeNext() {
  Value *chunk =
      builder.CreateAtomicRMW(AtomicRMWInst::Add, buffer, builder.getInt32(1), word, AtomicOrdering::Monotonic);
  return {chunk, builder.CreateICmpUGE(chunk, builder.getInt32(chunkCount))};
}

Value *TapePool::claim(Value *below) {
  const auto [chunk, isExhausted] = reusesChunks(kernel) ? findFree(below) : takeNext();
  ir::markTrapIf(builder, isExhausted,
                 "the tape of reverse mode is full; raise --tape-buffer, or make it 0 and raise --tape");
  return chunk;
}

void TapePool::copyRows(const Tape::Table &table, uint32_t rows, Value *chunk, bool isOutwards) {
  Value *first = builder.CreateAdd(startOf(chunk), builder.getInt32(1));
  Instruction &next = *builder.GetInsertPoint();
  const auto [body, row] = SplitBlockAndInsertSimpleForLoop(builder.getInt32(rows), next.getIterator());
  keepRolled(*body->getParent());
  builder.SetInsertPoint(body);
  for (AllocaInst *column : table.columns) {
    Type *type = column->getAllocatedType()->getArrayElementType();
    const auto words = static_cast<uint32_t>(divideCeil(column->getDataLayout().getTypeAllocSize(type), 4));
    Value *own = builder.CreateInBoundsGEP(type, column, row);
    Value *pooled = wordAt(builder.CreateAdd(first, builder.CreateMul(row, builder.getInt32(words))));
    if (isOutwards)
      builder.CreateAlignedStore(builder.CreateLoad(type, own), pooled, word);
    else
      builder.CreateStore(builder.CreateAlignedLoad(type, pooled, word), own);
    first = builder.CreateAdd(first, builder.getInt32(words * rows));
  }
  builder.SetInsertPoint(&next);
}

void TapePool::moveOut(const Tape::Table &table, uint32_t rows, AllocaInst &top, Instruction &before) {
  builder.SetInsertPoint(&before);
  Value *isFull = builder.CreateICmpEQ(builder.CreateLoad(builder.getInt32Ty(), table.rows), builder.getInt32(rows));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isFull, before.getIterator(), false));
  Value *below = builder.CreateLoad(builder.getInt32Ty(), &top);
  Value *chunk = claim(below);
  builder.CreateStore(below, wordAt(startOf(chunk)));
  copyRows(table, rows, chunk, true);
  builder.CreateStore(chunk, &top);
  builder.CreateStore(builder.getInt32(0), table.rows);
}

void TapePool::moveIn(const Tape::Table &table, uint32_t rows, AllocaInst &top, Instruction &before) {
  builder.SetInsertPoint(&before);
  Value *isEmpty = builder.CreateIsNull(builder.CreateLoad(builder.getInt32Ty(), table.rows));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isEmpty, before.getIterator(), false));
  Value *chunk = builder.CreateLoad(builder.getInt32Ty(), &top);
  builder.CreateStore(builder.CreateLoad(builder.getInt32Ty(), wordAt(startOf(chunk))), &top);
  copyRows(table, rows, chunk, false);
  if (reusesChunks(kernel)) builder.CreateStore(builder.getInt32(0), wordAt(chunk))->setAtomic(AtomicOrdering::Release);
  builder.CreateStore(builder.getInt32(rows), table.rows);
}

void TapePool::extend(const Tape::Table &table, uint32_t rows) {
  builder.SetInsertPoint(kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  AllocaInst &top = *addVariable(kernel.function, builder.getInt32Ty(), "chunk");
  builder.CreateStore(builder.getInt32(0), &top);
  for (Instruction *isFull : make_second_range(table.writers))
    moveOut(table, rows, top, *cast<Instruction>(isFull->getOperand(0)));
  for (Instruction *reader : table.readers) moveIn(table, rows, top, *reader);
}

} // namespace unpoint::lower::autodiff
