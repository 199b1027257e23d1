#include "lower/sync/reducible.h"

#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analyses.h"
#include "lower/optimize.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/Reg2Mem.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool waits(const Instruction &instruction) {
  return isa<CallInst>(instruction) && cast<CallInst>(instruction).isConvergent();
}

struct Irreducibility {
  bool exists = false;
  bool holdsBarrier = false;
};

Irreducibility findIrreducibility(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  Irreducibility found;
  for (const Cycle *outermost : cycles.toplevel_cycles()) {
    for (const Cycle *cycle : depth_first(outermost)) {
      if (cycle->isReducible()) continue;
      found.exists = true;
      found.holdsBarrier |= any_of(cycle->blocks(), [](const BasicBlock *block) { return any_of(*block, waits); });
    }
  }
  return found;
}

template <class Pass> void runOn(Function &function, Pass pass) {
  Analyses analyses;
  pass.run(function, analyses.functions);
}

SmallVector<CallInst *> inlineDownToBarriers(Function &function) {
  SmallVector<CallInst *> calls;
  SmallVector<CallInst *> barriers;
  for (Instruction &instruction : instructions(function))
    if (waits(instruction)) calls.push_back(cast<CallInst>(&instruction));
  for (size_t next = 0; next < calls.size(); ++next) {
    InlineFunctionInfo inlined;
    if (ir::operationCalledBy(*calls[next]) == Op::Barrier) barriers.push_back(calls[next]);
    if (calls[next]->getCalledFunction()->isDeclaration()) continue;
    if (!InlineFunction(*calls[next], inlined, false, nullptr, false).isSuccess())
      internalError("cannot inline a barrier");
    for (CallBase *call : inlined.InlinedCallSites)
      if (waits(*call)) calls.push_back(cast<CallInst>(call));
  }
  return barriers;
}

/// Untangling a cycle merges loops, so invocations could reach a barrier in it on different turns of the merged loop
/// and miss each other. So the function becomes one loop that runs each invocation up to its next barrier, and then
/// has all of them meet.
void meetInOnePlace(Function &function) {
  const SmallVector<CallInst *> barriers = inlineDownToBarriers(function);
  SmallVector<BasicBlock *> resumptions;
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  for (CallInst *barrier : barriers) {
    resumptions.push_back(barrier->getParent()->splitBasicBlock(barrier));
    barrier->eraseFromParent();
  }
  runOn(function, RegToMemPass());

  LLVMContext &llvm = function.getContext();
  BasicBlock *dispatch = BasicBlock::Create(llvm, "", &function, start);
  BasicBlock *meeting = BasicBlock::Create(llvm, "", &function);
  entry.getTerminator()->setSuccessor(0, dispatch);
  IRBuilder<> builder(meeting);
  PHINode *reached = builder.CreatePHI(builder.getInt32Ty(), resumptions.size(), "phase");
  ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
  builder.CreateBr(dispatch);
  builder.SetInsertPoint(dispatch);
  PHINode *phase = builder.CreatePHI(builder.getInt32Ty(), 2, "phase");
  phase->addIncoming(builder.getInt32(0), &entry);
  phase->addIncoming(reached, meeting);
  SwitchInst *choice = builder.CreateSwitch(phase, start);
  for (const auto [index, resumption] : enumerate(resumptions)) {
    BasicBlock *before = resumption->getSinglePredecessor();
    before->getTerminator()->setSuccessor(0, meeting);
    reached->addIncoming(builder.getInt32(index + 1), before);
    choice->addCase(builder.getInt32(index + 1), resumption);
  }
  promoteLocals(function);
}

} // namespace

bool makeReducible(Module &module, Context & /*context*/) {
  bool changed = false;
  const std::vector<Function *> functions = ir::calleesFirst(module);
  for (Function *function : reverse(functions)) {
    changed |= EliminateUnreachableBlocks(*function);
    const Irreducibility irreducibility = findIrreducibility(*function);
    if (!irreducibility.exists) continue;
    if (irreducibility.holdsBarrier) meetInOnePlace(*function);
    runOn(*function, LowerSwitchPass()); // the next pass takes only two-way branches
    runOn(*function, FixIrreduciblePass());
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
