#include "lower/pointers/narrow_stores.h"

#include "ir/operations.h"
#include "lower/folding_builder.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// On a compare-exchange, which LLVM treats as it must treat the store. Its last operands are `kept` and `set`.
constexpr StringLiteral narrowStoreMark = "narrow-store";

/// Updates of one word, with no other use of its variable in between.
using Run = SmallVector<CallInst *, 8>;

auto pathOf(const CallInst &store) { return drop_end(store.args(), 2); }

CallInst *callOn(IRBuilderBase &builder, Op op, Type *result, ArrayRef<Value *> path, ArrayRef<Value *> operands = {}) {
  SmallVector<Value *> arguments(path);
  append_range(arguments, operands);
  return ir::callOperation(builder, op, result, arguments);
}

/// A function of the indices, `kept` and `set`, which swaps the word until no one else got between.
Function *defineSwapLoop(const CallInst &store) {
  Value *variable = store.getArgOperand(0);
  IRBuilder<> builder(store.getContext());
  Type *word = builder.getInt32Ty();
  Function *function =
      Function::Create(FunctionType::get(builder.getVoidTy(), store.getFunctionType()->params().drop_front(), false),
                       GlobalValue::InternalLinkage, "store_part_of_" + variable->getName(),
                       cast<GlobalVariable>(variable)->getParent());
  SmallVector<Value *> path = {variable};
  append_range(path, make_pointer_range(function->args()));
  Value *set = path.pop_back_val();
  Value *kept = path.pop_back_val();

  const auto newBlock = [&] { return BasicBlock::Create(store.getContext(), "", function); };
  BasicBlock *start = newBlock();
  BasicBlock *attempt = newBlock();
  BasicBlock *done = newBlock();
  builder.SetInsertPoint(start);
  Value *first = callOn(builder, Op::AtomicLoad, word, path);
  builder.CreateBr(attempt);
  builder.SetInsertPoint(attempt);
  PHINode *expected = builder.CreatePHI(word, 2, "expected");
  Value *desired = builder.CreateOr(builder.CreateAnd(expected, kept), set);
  Value *found = callOn(builder, Op::AtomicCompareExchange, word, path, {expected, desired});
  expected->addIncoming(first, start);
  expected->addIncoming(found, attempt);
  // If someone else has just stored the same bits, this store may as well have come first.
  Value *isStored = builder.CreateICmpEQ(builder.CreateOr(builder.CreateAnd(found, kept), set), found);
  builder.CreateCondBr(builder.CreateOr(builder.CreateICmpEQ(found, expected), isStored), done, attempt);
  builder.SetInsertPoint(done);
  builder.CreateRetVoid();
  return function;
}

void storeParts(IRBuilderBase &builder, ArrayRef<Value *> path, uint64_t mask, Value *word) {
  for (uint32_t byte = 0, bytes = 1; byte < 4; byte += bytes) {
    bytes = byte % 2 == 0 && (mask >> 8 * byte & 0xffff) == 0xffff ? 2 : 1;
    if (!(mask >> 8 * byte & 1)) continue;
    Value *index =
        builder.CreateAdd(builder.CreateMul(path.back(), builder.getInt32(4 / bytes)), builder.getInt32(byte / bytes));
    callOn(builder, Op::StorePart, builder.getVoidTy(), {path.front(), index},
           builder.CreateTrunc(builder.CreateLShr(word, uint64_t{8} * byte), builder.getIntNTy(8 * bytes)));
  }
}

/// `swapLoops` are by variable.
void lower(const Run &run, DenseMap<const Value *, Function *> &swapLoops) {
  using namespace PatternMatch;
  CallInst &last = *run.back();
  FoldingBuilder builder(&last);
  Value *kept = builder.getInt32(~0U);
  Value *set = builder.getInt32(0);
  for (const CallInst *store : run) {
    Value *keeps = store->getArgOperand(store->arg_size() - 2);
    kept = builder.CreateAnd(kept, keeps);
    set = builder.CreateOr(builder.CreateAnd(set, keeps), store->getArgOperand(store->arg_size() - 1));
  }
  SmallVector<Value *> path(pathOf(last));
  if (match(kept, m_Zero())) {
    callOn(builder, Op::Store, builder.getVoidTy(), path, set);
  } else if (isa<ConstantInt>(kept) && !last.getFnAttr(narrowStoreMark).getValueAsString().empty()) {
    storeParts(builder, path, ~cast<ConstantInt>(kept)->getZExtValue(), set);
  } else if (match(set, m_Zero())) {
    callOn(builder, Op::AtomicAnd, last.getType(), path, kept);
  } else {
    Function *&swapLoop = swapLoops[path.front()];
    if (!swapLoop) swapLoop = defineSwapLoop(last);
    path.append({kept, set});
    builder.CreateCall(swapLoop, ArrayRef(path).drop_front());
  }
  for (CallInst *store : run) store->eraseFromParent();
}

std::vector<Run> runsIn(BasicBlock &block) {
  std::vector<Run> runs;
  SmallDenseMap<const Value *, size_t> open; // by variable
  for (Instruction &instruction : block) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->mayReadOrWriteMemory()) continue;
    const std::optional<Op> op = ir::operationCalledBy(*call);
    if (call->hasFnAttr(narrowStoreMark)) {
      const auto [run, isNew] = open.try_emplace(call->getArgOperand(0));
      if (isNew || !equal(pathOf(*runs[run->second].back()), pathOf(*call))) {
        run->second = runs.size();
        runs.emplace_back();
      }
      runs[run->second].push_back(call);
    } else if (op == Op::Load || op == Op::Store) {
      open.erase(call->getArgOperand(0));
    } else {
      open.clear();
    }
  }
  return runs;
}

} // namespace

void addNarrowStore(IRBuilderBase &builder, ArrayRef<Value *> path, Value *kept, Value *set, bool storesParts) {
  callOn(builder, Op::AtomicCompareExchange, builder.getInt32Ty(), path, {kept, set})
      ->addFnAttr(Attribute::get(builder.getContext(), narrowStoreMark, storesParts ? "parts" : ""));
}

bool lowerNarrowStores(Module &module, Context & /*context*/) {
  std::vector<Run> runs;
  for (Function &function : module)
    for (BasicBlock &block : function) append_range(runs, runsIn(block));
  DenseMap<const Value *, Function *> swapLoops;
  for (const Run &run : runs) lower(run, swapLoops);
  return !runs.empty();
}

} // namespace unpoint::lower
