#include "lower/subgroups/turns.h"

#include "ir/rejoin.h"
#include "lower/analyses.h"
#include "lower/subgroups/convergence.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/Reg2Mem.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Where an instruction stands in its own function's text. Null if that is not known.
const DILocation *placeOf(const Instruction &instruction) {
  const DILocation *place = instruction.getDebugLoc();
  while (place && place->getInlinedAt()) place = place->getInlinedAt();
  return place && place->getLine() ? place : nullptr;
}

bool precedes(const DILocation &one, const DILocation &other) {
  return one.getFile() == other.getFile() &&
         std::pair(one.getLine(), one.getColumn()) < std::pair(other.getLine(), other.getColumn());
}

SmallVector<const DIScope *> blocksAround(const DILocation &place) {
  SmallVector<const DIScope *> blocks;
  for (const DIScope *scope = place.getScope(); isa<DILexicalBlockBase>(scope); scope = scope->getScope())
    if (isa<DILexicalBlock>(scope)) blocks.push_back(scope);
  return blocks;
}

/// What is known of a loop's text: it reaches from its first instruction to its last, or as far as Clang says, and it
/// holds every scope that has some of its instructions but not all.
class LoopText {
public:
  explicit LoopText(const Loop &loop) {
    for (const BasicBlock *block : loop.blocks()) {
      for (const Instruction &instruction : *block) {
        const DILocation *place = placeOf(instruction);
        if (!place) continue;
        extendTo(*place);
        ++instructions;
        for (const DIScope *scope : blocksAround(*place)) ++instructionsIn[scope];
      }
    }
    if (const DILocation *end = loop.getLocRange().getEnd(); end && !end->getInlinedAt()) extendTo(*end);
  }

  /// The end is the place of the last token, which may be a macro that holds the operation.
  bool holds(const DILocation &place) const {
    if (first && precedes(*first, place) && !precedes(*last, place)) return true;
    return any_of(blocksAround(place), [&](const DIScope *scope) {
      return instructionsIn.contains(scope) && instructionsIn.at(scope) < instructions;
    });
  }

private:
  void extendTo(const DILocation &place) {
    if (!first || precedes(place, *first)) first = &place;
    if (!last || precedes(*last, place)) last = &place;
  }

  const DILocation *first = nullptr;
  const DILocation *last = nullptr;
  unsigned instructions = 0;
  DenseMap<const DIScope *, unsigned> instructionsIn;
};

class Keeper {
public:
  Keeper(Function &function, const SetVector<Function *> &converging) : function(function) {
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && converging.contains(call->getCalledFunction()))
        operations.push_back(call);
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
    for (BasicBlock *block : exiting) IRBuilder<>(block->getTerminator()).CreateCall(marker());
  }

private:
  Function *marker() const {
    Module &module = *function.getParent();
    auto *declared =
        cast<Function>(module.getOrInsertFunction(ir::rejoinMarker, Type::getVoidTy(module.getContext())).getCallee());
    declared->setConvergent();
    declared->setDoesNotThrow();
    declared->setWillReturn();
    declared->setOnlyAccessesInaccessibleMemory();
    return declared;
  }

  /// Inner loops come first, since what they adopt joins the outer ones too.
  bool adoptExitsOfOneLoop() {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder();
    for (const Loop *loop : reverse(outerFirst)) {
      if (!settled.insert(loop->getHeader()).second) continue;
      const SmallVector<Instruction *> strays = findStrays(*loop, dominators);
      if (strays.empty()) continue;
      leaveFromEndOfTurn(*loop, pathsTo(strays, *loop));
      return true;
    }
    return false;
  }

  /// The last operation of each block that is written in the loop, but lies on a way out of it.
  SmallVector<Instruction *> findStrays(const Loop &loop, const DominatorTree &dominators) const {
    const LoopText text(loop);
    SmallVector<Instruction *> strays;
    for (Instruction *operation : operations) {
      const BasicBlock *block = operation->getParent();
      if (loop.contains(block) || !dominators.dominates(loop.getHeader(), block)) continue;
      if (!placeOf(*operation) || !text.holds(*placeOf(*operation))) continue;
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
  void leaveFromEndOfTurn(const Loop &loop, const SetVector<BasicBlock *> &paths) const {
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
  SmallVector<Instruction *> operations;      ///< and the calls that may reach one
  SmallPtrSet<const BasicBlock *, 8> settled; ///< loops, by their headers
};

} // namespace

bool keepInTurns(Module &module, Context & /*context*/) {
  const SetVector<Function *> converging = convergingFunctions(module);
  for (Function *function : converging)
    if (!function->isDeclaration()) Keeper(*function, converging).run();
  return !converging.empty();
}

} // namespace unpoint::lower
