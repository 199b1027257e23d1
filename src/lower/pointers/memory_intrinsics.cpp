#include "lower/pointers/memory_intrinsics.h"

#include "ir/markers.h"
#include "ir/reachable.h"
#include "lower/analysis/large_buffers.h"
#include "lower/analysis/offsets.h"
#include "lower/folding_builder.h"
#include "lower/growth/inlined_size.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// A longer run of fixed length becomes a loop.
constexpr uint64_t maxStraightBytes = 256;

class Expander {
public:
  Expander(MemIntrinsic &call, const Offsets &offsets, unsigned elementSize, bool isForSize)
      : call(call), copy(dyn_cast<MemTransferInst>(&call)), elementSize(elementSize), isForSize(isForSize),
        builder(*call.getModule()), toAlignment(call.getDestAlign().valueOrOne()),
        fromAlignment(copy ? copy->getSourceAlign().valueOrOne() : Align(1)),
        seemsToStartAtWord(offsets.of(*call.getRawDest()).alignment() >= 4) {}

  void run() {
    builder.SetInsertPoint(&call);
    const auto *fixed = dyn_cast<ConstantInt>(call.getLength());
    if (fixed && fixed->getZExtValue() <= maxStraightBytes)
      moveStraight(fixed->getZExtValue());
    else
      moveInLoops();
    call.eraseFromParent();
  }

private:
  /// `count` pieces of `size` bytes, from byte `start` on.
  struct Run {
    Value *start;
    Value *count;
    unsigned size;
    Align to, from;
  };

  Value *read(Value *pointer, unsigned size, Align alignment) {
    Type *type = builder.getIntNTy(8 * size);
    if (copy) return builder.CreateAlignedLoad(type, pointer, alignment, call.isVolatile());
    Value *byte = builder.CreateZExt(cast<MemSetInst>(call).getValue(), type);
    return builder.CreateMul(byte, builder.getInt(APInt::getSplat(8 * size, APInt(8, 1))));
  }

  Value *source(Value *bytes) { return copy ? builder.CreateInBoundsPtrAdd(copy->getRawSource(), bytes) : nullptr; }
  Value *destination(Value *bytes) { return builder.CreateInBoundsPtrAdd(call.getRawDest(), bytes); }

  /// Everything is read before anything is written, so the two sides may overlap.
  void moveStraight(uint64_t length) {
    // Wide pieces keep a buffer of vectors one, and an unaligned run pays for its ragged ends only once a piece.
    constexpr uint64_t widest = 16;
    SmallVector<Value *> pieces;
    for (uint64_t at = 0; at < length; at += widest)
      pieces.push_back(
          read(source(builder.getInt32(at)), std::min(widest, length - at), commonAlignment(fromAlignment, at)));
    for (const auto [nth, piece] : enumerate(pieces)) {
      builder.CreateAlignedStore(piece, destination(builder.getInt32(nth * widest)),
                                 commonAlignment(toAlignment, nth * widest), call.isVolatile());
    }
  }

  bool isEmpty(const Run &run) const { return computeKnownBits(run.count, call.getDataLayout()).isZero(); }

  void movePiece(const Run &run, Value *nth) {
    Type *piece = ArrayType::get(builder.getInt8Ty(), run.size);
    Value *from = copy ? builder.CreateInBoundsGEP(piece, source(run.start), nth) : nullptr;
    Value *value = read(from, run.size, run.from);
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(piece, destination(run.start), nth), run.to,
                               call.isVolatile());
  }

  /// Counts from 0 up to `end`. `turn` gets the count and a builder at the body's end, and gives the next count. That
  /// builder does not fold, since the counter's phi is still incomplete. Leaves `builder` in the body.
  void addLoop(Value *end, function_ref<Value *(Value *, IRBuilderBase &)> turn) {
    BasicBlock *done = builder.GetInsertPoint()->getParent();
    BasicBlock *before = done->splitBasicBlockBefore(builder.GetInsertPoint());
    BasicBlock *test = BasicBlock::Create(call.getContext(), "", done->getParent(), done);
    BasicBlock *body = BasicBlock::Create(call.getContext(), "", done->getParent(), done);
    before->getTerminator()->setSuccessor(0, test);

    IRBuilder<> plain(test);
    plain.SetCurrentDebugLocation(call.getDebugLoc());
    PHINode *count = plain.CreatePHI(plain.getInt32Ty(), 2, "i");
    plain.CreateCondBr(plain.CreateICmpULT(count, end), body, done);
    plain.SetInsertPoint(body);
    count->addIncoming(plain.getInt32(0), before);
    count->addIncoming(turn(count, plain), body);
    builder.SetInsertPoint(plain.CreateBr(test));
  }

  void loop(const Run &run, bool backwards) {
    if (isEmpty(run)) return;
    Instruction *resume = &*builder.GetInsertPoint();
    Value *nth = nullptr;
    addLoop(run.count, [&](Value *moved, IRBuilderBase &plain) {
      Value *next = plain.CreateAdd(moved, plain.getInt32(1));
      nth = backwards ? plain.CreateSub(run.count, next) : moved;
      return next;
    });
    movePiece(run, nth);
    builder.SetInsertPoint(resume);
  }

  /// Moves a word or a byte in each turn, in either direction. An access is compiled for every region that it may
  /// reach, and this has two of each where separate loops have up to six.
  void loopOverAll(Value *length, const Run &words, Value *backwards) {
    Value *byte = nullptr;
    Value *word = nullptr;
    Value *isWord = nullptr;
    addLoop(length, [&](Value *moved, IRBuilderBase &plain) {
      byte = backwards ? plain.CreateSelect(backwards, plain.CreateAdd(length, plain.CreateNot(moved)), moved) : moved;
      word = plain.CreateLShr(plain.CreateSub(byte, words.start), 2);
      isWord = plain.CreateICmpULT(word, words.count);
      return plain.CreateAdd(moved, plain.CreateSelect(isWord, plain.getInt32(4), plain.getInt32(1)));
    });
    Instruction *inWord = nullptr;
    Instruction *inByte = nullptr;
    SplitBlockAndInsertIfThenElse(isWord, builder.GetInsertPoint(), &inWord, &inByte);
    builder.SetInsertPoint(inWord);
    movePiece(words, word);
    builder.SetInsertPoint(inByte);
    movePiece({builder.getInt32(0), length, 1, Align(1), Align(1)}, byte);
  }

  /// Bytes up to a word of the destination, then words, then the bytes that are left.
  SmallVector<Run, 3> divide(Value *length) {
    if (elementSize)
      return {{builder.getInt32(0), builder.CreateUDiv(length, builder.getInt32(elementSize)), elementSize,
               commonAlignment(toAlignment, elementSize), commonAlignment(fromAlignment, elementSize)}};
    Value *head = builder.getInt32(0);
    Align to = std::min(toAlignment, Align(4));
    Align from = std::min(fromAlignment, Align(4));
    if (to < 4 && !seemsToStartAtWord) {
      Value *address = builder.CreatePtrToInt(call.getRawDest(), builder.getInt32Ty());
      head = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAnd(builder.CreateNeg(address), 3), length);
      to = Align(4);
      from = Align(1);
    }
    Value *rest = builder.CreateSub(length, head);
    Value *words = builder.CreateLShr(rest, 2);
    Value *tail = builder.CreateAnd(rest, 3);
    return {{builder.getInt32(0), head, 1, Align(1), Align(1)},
            {head, words, 4, to, from},
            {builder.CreateSub(length, tail), tail, 1, Align(1), Align(1)}};
  }

  /// The loops count in a word, which any other region fits in.
  void trapIfTooLong() {
    Value *length = builder.CreateZExtOrTrunc(call.getLength(), builder.getInt64Ty());
    ir::markTrapIf(builder, builder.CreateICmpUGT(length, builder.getInt64(INT32_MAX)),
                   "one copy or fill can have less than 2 GiB, not {u} bytes", {length});
  }

  void moveInLoops() {
    if (hasLargeBuffers(*call.getModule())) trapIfTooLong();
    Value *length = builder.CreateZExtOrTrunc(call.getLength(), builder.getInt32Ty());
    const SmallVector<Run, 3> runs = divide(length);
    Value *isUpwards = nullptr;
    if (isa<MemMoveInst>(call))
      isUpwards = builder.CreateICmpUGT(
          call.getRawDest(), builder.CreateAddrSpaceCast(copy->getRawSource(), call.getRawDest()->getType()));
    if (isForSize && runs.size() == 3 && !(isEmpty(runs.front()) && isEmpty(runs.back())))
      return loopOverAll(length, runs[1], isUpwards);
    if (isUpwards) {
      Instruction *upwards = nullptr;
      Instruction *downwards = nullptr;
      SplitBlockAndInsertIfThenElse(isUpwards, call.getIterator(), &upwards, &downwards);
      builder.SetInsertPoint(upwards);
      for (const Run &run : reverse(runs)) loop(run, true);
      builder.SetInsertPoint(downwards);
    }
    for (const Run &run : runs) loop(run, false);
  }

  MemIntrinsic &call;
  MemTransferInst *copy; ///< null for `memset`
  unsigned elementSize;  ///< 0 if not known
  bool isForSize;
  FoldingBuilder builder;
  Align toAlignment;
  Align fromAlignment;
  /// Only a hint, which no access may claim: a region may yet become a part of another, at any offset that its own
  /// alignment allows.
  bool seemsToStartAtWord;
};

bool expand(Module &module, const DenseMap<const Value *, unsigned> &elementSizes, bool isForSize) {
  const std::vector<MemIntrinsic *> calls = ir::instructionsOf<MemIntrinsic>(module);
  if (calls.empty()) return false;
  const Offsets offsets(module);
  for (MemIntrinsic *call : calls) Expander(*call, offsets, elementSizes.lookup(call), isForSize).run();
  return true;
}

} // namespace

bool expandMemoryIntrinsics(Module &module, Context &context) {
  return expand(module, DenseMap<const Value *, unsigned>(),
                context.options.optimizeSize || hasTooManyBranches(module));
}

bool expandMemoryIntrinsicsBy(Module &module, const DenseMap<const Value *, unsigned> &elementSizes) {
  return expand(module, elementSizes, false);
}

} // namespace unpoint::lower
