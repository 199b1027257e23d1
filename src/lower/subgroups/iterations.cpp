#include "lower/subgroups/iterations.h"

#include "ir/loop_marks.h"
#include "ir/reconvergence.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/subgroups/convergence.h"
#include "lower/subgroups/loop_text.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/Reg2Mem.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

class Keeper {
public:
  Keeper(Function &function, const SetVector<Function *> &converging) : function(function) {
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && converging.contains(call->getCalledFunction()))
        operations.push_back(call);
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (const Loop *loop : loops.getLoopsInPreorder()) {
      const DenseSet<const BasicBlock *> text = blocksWrittenIn(*loop, dominators);
      for (Instruction *operation : operations)
        if (text.contains(operation->getParent()) || ir::isMarkedWrittenIn(*operation, *loop->getHeader()))
          writtenIn[loop->getHeader()].push_back(operation);
    }
  }

  void run() {
    while (adoptExitsOfOneLoop()) {
    }
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    SmallPtrSet<const Loop *, 8> seen;
    SetVector<BasicBlock *> exiting;
    for (const Instruction *operation : operations) {
      const Loop *loop = loops.getLoopFor(operation->getParent());
      for (; loop && seen.insert(loop).second; loop = loop->getParentLoop()) {
        SmallVector<BasicBlock *> blocks;
        loop->getExitingBlocks(blocks);
        exiting.insert_range(blocks);
      }
    }
    for (BasicBlock *block : exiting) {
      IRBuilder<> builder(block->getTerminator());
      ir::markControl(builder, ir::reconvergenceMarker);
    }
  }

private:
  /// Inner loops come first, since what they adopt joins the outer ones too.
  bool adoptExitsOfOneLoop() {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder();
    for (const Loop *loop : reverse(outerFirst)) {
      if (!settled.insert(loop->getHeader()).second) continue;
      const SmallVector<Instruction *> strays = findStrays(*loop, dominators);
      if (strays.empty()) continue;
      leaveFromEndOfIteration(*loop, pathsTo(strays, *loop));
      return true;
    }
    return false;
  }

  /// The last operation of each block that is written in the loop, but lies on a way out of it.
  SmallVector<Instruction *> findStrays(const Loop &loop, const DominatorTree &dominators) const {
    SmallVector<Instruction *> strays;
    for (Instruction *operation : writtenIn.lookup(loop.getHeader())) {
      const BasicBlock *block = operation->getParent();
      if (loop.contains(block) || !dominators.dominates(loop.getHeader(), block)) continue;
      if (!strays.empty() && strays.back()->getParent() == block) strays.pop_back();
      strays.push_back(operation);
    }
    return strays;
  }

  /// The blocks from the loop up to these operations. Each operation is made the end of its block.
  static SetVector<BasicBlock *> pathsTo(ArrayRef<Instruction *> strays, const Loop &loop) {
    SetVector<BasicBlock *> paths;
    for (Instruction *stray : strays) {
      stray->getParent()->splitBasicBlock(stray->getNextNode());
      paths.insert(stray->getParent());
    }
    for (size_t next = 0; next < paths.size(); ++next)
      for (BasicBlock *from : predecessors(paths[next]))
        if (!loop.contains(from)) paths.insert(from);
    return paths;
  }

  /// Sends the edges that leave `paths`, and those that go round, through one block that chooses among their targets.
  void leaveFromEndOfIteration(const Loop &loop, const SetVector<BasicBlock *> &paths) const {
    SmallVector<BasicBlock *> latches;
    loop.getLoopLatches(latches);
    BasicBlock *header = loop.getHeader();
    SmallVector<Use *> edges;
    for (BasicBlock *latch : latches)
      for (Use &operand : latch->getTerminator()->operands())
        if (operand == header) edges.push_back(&operand);
    for (BasicBlock *block : paths)
      for (Use &operand : block->getTerminator()->operands())
        if (auto *target = dyn_cast<BasicBlock>(operand); target && !paths.contains(target)) edges.push_back(&operand);
    // No phi or dominance can break once values are in memory. Edges that this splits still lead the same way.
    runLlvmPass(function, RegToMemPass());

    LLVMContext &llvm = function.getContext();
    IRBuilder<> builder(BasicBlock::Create(llvm, "", &function));
    PHINode *way = builder.CreatePHI(builder.getInt32Ty(), edges.size(), "way");
    SwitchInst *choice = builder.CreateSwitch(way, header);
    for (const auto [index, edge] : enumerate(edges)) {
      if (edge->get() != header) choice->addCase(builder.getInt32(index), cast<BasicBlock>(edge->get()));
      BasicBlock *step = BasicBlock::Create(llvm, "", &function);
      IRBuilder<>(step).CreateBr(choice->getParent());
      way->addIncoming(builder.getInt32(index), step);
      edge->set(step);
    }
  }

  Function &function;
  SmallVector<Instruction *> operations;                              ///< and the calls that may reach one
  DenseMap<const BasicBlock *, SmallVector<Instruction *>> writtenIn; ///< those in each loop's text, by its header
  SmallPtrSet<const BasicBlock *, 8> settled;                         ///< loops, by their headers
};

} // namespace

bool keepInIterations(Module &module, Context & /*context*/) {
  const SetVector<Function *> converging = convergingFunctions(module);
  for (Function *function : converging)
    if (!function->isDeclaration()) Keeper(*function, converging).run();
  return !converging.empty();
}

} // namespace unpoint::lower
