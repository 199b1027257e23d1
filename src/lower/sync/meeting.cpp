#include "lower/sync/meeting.h"

#include "ir/operations.h"
#include "lower/analyses.h"
#include "lower/optimize.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/Reg2Mem.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

SmallVector<CallInst *> inlineDownToBarriers(Function &function) {
  SmallVector<CallInst *> calls;
  SmallVector<CallInst *> barriers;
  for (Instruction &instruction : instructions(function))
    if (ir::waitsForOthers(instruction)) calls.push_back(cast<CallInst>(&instruction));
  for (size_t next = 0; next < calls.size(); ++next) {
    InlineFunctionInfo inlined;
    if (ir::operationCalledBy(*calls[next]) == Op::Barrier) barriers.push_back(calls[next]);
    if (calls[next]->getCalledFunction()->isDeclaration()) continue;
    if (!InlineFunction(*calls[next], inlined, false, nullptr, false).isSuccess())
      internalError("cannot inline a barrier");
    for (CallBase *call : inlined.InlinedCallSites)
      if (ir::waitsForOthers(*call)) calls.push_back(cast<CallInst>(call));
  }
  return barriers;
}

} // namespace

void meetInOnePlace(Function &function) {
  const SmallVector<CallInst *> barriers = inlineDownToBarriers(function);
  if (barriers.empty()) return;
  SmallVector<BasicBlock *> resumptions;
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  for (CallInst *barrier : barriers) {
    resumptions.push_back(barrier->getParent()->splitBasicBlock(barrier));
    barrier->eraseFromParent();
  }
  runLlvmPass(function, RegToMemPass());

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

} // namespace unpoint::lower
