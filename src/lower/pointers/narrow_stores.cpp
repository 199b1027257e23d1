#include "lower/pointers/narrow_stores.h"

#include "ir/operations.h"
#include "lower/folding_builder.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral narrowStoreMark = "narrow-store";

/// Updates of one word, with no other use of its variable in between.
using Run = SmallVector<CallInst *, 8>;

bool haveOnePath(const CallInst &one, const CallInst &other) {
  return equal(drop_end(one.args()), drop_end(other.args()));
}

bool combine(const Run &run) {
  if (run.size() <= 2) return false;
  CallInst &last = *run.back();
  FoldingBuilder builder(&last);
  Value *kept = builder.getInt32(~0U);
  Value *set = builder.getInt32(0);
  for (const CallInst *update : run) {
    Value *operand = update->getArgOperand(update->arg_size() - 1);
    if (ir::operationCalledBy(*update) == Op::AtomicAnd) {
      kept = builder.CreateAnd(kept, operand);
      set = builder.CreateAnd(set, operand);
    } else {
      set = builder.CreateOr(set, operand);
    }
  }
  SmallVector<Value *> arguments(last.args());
  const auto apply = [&](Op op, Type *result, Value *operand) {
    arguments.back() = operand;
    return ir::callOperation(builder, op, result, arguments);
  };
  if (kept == builder.getInt32(0)) {
    apply(Op::Store, builder.getVoidTy(), set);
  } else {
    markAsNarrowStore(*apply(Op::AtomicAnd, last.getType(), kept));
    markAsNarrowStore(*apply(Op::AtomicOr, last.getType(), set));
  }
  for (CallInst *update : run) update->eraseFromParent();
  return true;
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
      if (isNew || !haveOnePath(*runs[run->second].back(), *call)) {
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

void markAsNarrowStore(CallInst &update) { update.addFnAttr(Attribute::get(update.getContext(), narrowStoreMark)); }

bool mergeNarrowStores(Module &module, Context & /*context*/) {
  bool changed = false;
  for (Function &function : module)
    for (BasicBlock &block : function)
      for (const Run &run : runsIn(block)) changed |= combine(run);
  return changed;
}

} // namespace unpoint::lower
