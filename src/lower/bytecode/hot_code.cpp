#include "lower/bytecode/hot_code.h"

#include "ir/calls.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/growth/inlined_size.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::lower::bytecode {
namespace {

/// What an operation of its own costs, beside its code: in branches for the driver, and in steps each time it runs.
constexpr double branchesOfOperation = 4, stepsOfOperation = 6;

/// In branches. A software driver has one for each lane at an access, and any instruction costs something.
double sizeOf(const Instruction &instruction) {
  const bool accesses = ir::operationCalledBy(instruction) && instruction.mayReadOrWriteMemory();
  return static_cast<double>(branchesOf(instruction)) + (accesses ? 1 : 1.0 / 40);
}

/// With its callees. Steps are those of one call of its function.
struct Weight {
  double size = 0, steps = 0;

  void add(Weight other, double times = 1) {
    size += other.size;
    steps += times * other.steps;
  }
};

struct Piece {
  Function *function;
  const Loop *loop; ///< or null, for the whole function
  double size;
  double savedSteps;
};

class Chooser {
public:
  HotCode run(Module &module, const SetVector<Function *> &excluded, double budget) {
    const std::vector<Function *> functions = ir::calleesFirst(module);
    for (Function *function : functions) weigh(*function);
    calls[&ir::entryOf(module)] = 1;
    for (Function *function : reverse(functions)) {
      for (const BasicBlock &block : *function)
        for (const Instruction &instruction : block)
          if (const Function *callee = ir::definedCallee(instruction))
            calls[callee] += calls.lookup(function) * frequencyOf(block);
      if (!excluded.contains(function)) listPieces(*function);
    }
    std::multimap<double, const Piece *, std::greater<>> byGain;
    for (const Piece &piece : pieces)
      if (piece.savedSteps > 0 && piece.size <= budget) byGain.emplace(piece.savedSteps / piece.size, &piece);
    for (const Piece *piece : make_second_range(byGain)) consider(*piece, budget);

    HotCode hot;
    for (const auto &own : make_second_range(chosen))
      for (const Piece *piece : own)
        piece->loop ? hot.loops.insert(piece->loop->getHeader()) : hot.functions.insert(piece->function);
    return hot;
  }

private:
  double frequencyOf(const BasicBlock &block) {
    auto &function = const_cast<Function &>(*block.getParent());
    const BlockFrequencyInfo &frequencies = analyses.functions.getResult<BlockFrequencyAnalysis>(function);
    return static_cast<double>(frequencies.getBlockFreq(&block).getFrequency()) /
           static_cast<double>(frequencies.getEntryFreq().getFrequency());
  }

  void weigh(Function &function) {
    Weight whole;
    for (const BasicBlock &block : function) {
      Weight own;
      for (const Instruction &instruction : block) {
        own.add({sizeOf(instruction), 1});
        own.add(weights.lookup(ir::definedCallee(instruction)));
      }
      own.steps *= frequencyOf(block);
      weights[&block] = own;
      whole.add(own);
    }
    weights[&function] = whole;
  }

  void listPieces(Function &function) {
    const auto list = [&](const Loop *loop, Weight weight, double entries) {
      const double saved = calls.lookup(&function) * (weight.steps - entries * stepsOfOperation);
      pieces.push_back({&function, loop, weight.size + branchesOfOperation, saved});
    };
    list(nullptr, weights.lookup(&function), 1);
    for (const Loop *loop : analyses.functions.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
      Weight weight;
      for (const BasicBlock *block : loop->blocks()) weight.add(weights.lookup(block));
      double entries = 0;
      for (const BasicBlock *before : predecessors(loop->getHeader()))
        if (!loop->contains(before)) entries += frequencyOf(*before);
      list(loop, weight, entries);
    }
  }

  /// A piece takes the place of those inside it.
  void consider(const Piece &piece, double &budget) {
    const auto contains = [](const Piece &outer, const Piece &inner) {
      return !outer.loop || outer.loop->contains(inner.loop);
    };
    SmallVector<const Piece *> &own = chosen[piece.function];
    double growth = piece.size;
    for (const Piece *other : own) {
      if (contains(*other, piece)) return;
      if (contains(piece, *other)) growth -= other->size;
    }
    if (growth > budget) return;
    budget -= growth;
    erase_if(own, [&](const Piece *other) { return contains(piece, *other); });
    own.push_back(&piece);
  }

  Analyses analyses;
  DenseMap<const Value *, Weight> weights; ///< of blocks and functions
  DenseMap<const Function *, double> calls;
  std::vector<Piece> pieces;
  MapVector<Function *, SmallVector<const Piece *>> chosen;
};

} // namespace

HotCode chooseHotCode(Module &module, const SetVector<Function *> &excluded, uint64_t budget) {
  return Chooser().run(module, excluded, static_cast<double>(budget));
}

} // namespace unpoint::lower::bytecode
