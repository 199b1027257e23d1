#include "lower/analysis/divergence.h"

#include "ir/calls.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Blocks = SetVector<BasicBlock *>;

Blocks withPredecessors(Blocks blocks) {
  for (size_t next = 0; next < blocks.size(); ++next) blocks.insert_range(predecessors(blocks[next]));
  return blocks;
}

/// The ways through one function to its next barrier.
class Ways {
public:
  Ways(Function &function, const Pauses &pauses, bool isEntry) {
    for (BasicBlock &block : function) {
      if (any_of(block, [&](const Instruction &instruction) { return pauses.isAt(instruction); }))
        barriers.insert(&block);
      if (isa<ReturnInst>(block.getTerminator())) returning.insert(&block);
    }
    returning = withPredecessors(std::move(returning));
    staying = withPredecessors(barriers);
    if (!isEntry) staying.insert_range(returning);
    findIterations(function);
    buildOutline(function.getContext());
  }

  /// The first block that all who stay must reach from the end of this one, with no barrier before it. Null if there is
  /// none, or if it is the return.
  BasicBlock *joinAfter(BasicBlock &branch) const {
    BasicBlock *join = nullptr;
    for (BasicBlock *next : successors(&branch)) {
      if (!staying.contains(next)) continue;
      join = join ? postDominators.findNearestCommonDominator(join, images.at(next)) : images.at(next);
      if (!join) return nullptr;
    }
    return originals.lookup(join);
  }

  Blocks barriers;
  Blocks returning;
  Blocks staying;    ///< those from which a barrier, or a caller that may have one, can be reached
  Blocks iterations; ///< the headers of the loops that hold a barrier
  bool isTangled = false;

private:
  void findIterations(Function &function) {
    CycleInfo cycles;
    cycles.compute(function);
    for (const BasicBlock *block : barriers) {
      const Cycle *cycle = cycles.getCycle(block);
      for (; cycle && iterations.insert(cycle->getHeader()); cycle = cycle->getParentCycle())
        isTangled |= !cycle->isReducible();
    }
  }

  /// A copy of the graph of those blocks, in which every barrier is a way out.
  void buildOutline(LLVMContext &llvm) {
    outline.reset(Function::Create(FunctionType::get(Type::getVoidTy(llvm), false), GlobalValue::InternalLinkage));
    for (BasicBlock *block : staying) originals[images[block] = BasicBlock::Create(llvm, "", outline.get())] = block;
    for (BasicBlock *block : staying) {
      IRBuilder<> builder(images[block]);
      if (barriers.contains(block) || succ_empty(block)) {
        builder.CreateRetVoid();
        continue;
      }
      IndirectBrInst *branch = builder.CreateIndirectBr(PoisonValue::get(builder.getPtrTy()));
      for (BasicBlock *next : successors(block))
        if (staying.contains(next)) branch->addDestination(images[next]);
    }
    postDominators.recalculate(*outline);
  }

  std::unique_ptr<Function> outline;
  DenseMap<const BasicBlock *, BasicBlock *> images, originals;
  PostDominatorTree postDominators;
};

class Finder {
public:
  Finder(Module &module, const Pauses &pauses) : module(module), entry(ir::entryOf(module)), pauses(pauses) {
    hasFences = any_of(ir::instructionsOf<Instruction>(module), [](const Instruction *instruction) {
      return ir::operationCalledBy(*instruction) == Op::Fence || instruction->isAtomic();
    });
  }

  Divergence run() {
    SmallVector<Function *> varyingFunctions;
    for (Function &function : module) {
      if (function.isDeclaration()) continue;
      if (!pauses.includes(&function)) {
        if (any_of(instructions(function), [&](Instruction &instruction) { return variesByItself(instruction); }))
          varyingFunctions.push_back(&function);
        continue;
      }
      found.missEachOther |= ways.try_emplace(&function, function, pauses, &function == &entry).first->second.isTangled;
      for (Instruction &instruction : instructions(function))
        if (variesByItself(instruction)) mark(instruction);
    }
    for (Function *function : ir::withCallers(varyingFunctions))
      if (!pauses.includes(function)) markResultOf(*function);
    for (size_t next = 0; next < varying.size() && !found.missEachOther; ++next)
      for (Use &use : varying[next]->uses()) passOn(use);
    return std::move(found);
  }

private:
  void mark(Value &value) { varying.insert(&value); }

  void markResultOf(Function &function) {
    for (CallInst *call : ir::callsOf(function))
      if (pauses.includes(call->getFunction())) mark(*call);
  }

  bool contentVaries(const Value &object) const {
    if (!isa<GlobalVariable>(object)) return true;
    const ir::Memory memory = ir::memoryOf(object);
    if (memory == ir::Memory::Private) return true;
    // A fence can order a write between the reads of two invocations.
    return hasFences && ir::isShared(memory) &&
           any_of(object.users(), [](const User *user) { return ir::operationCalledBy(*user) != Op::Load; });
  }

  bool variesByItself(const Instruction &instruction) const {
    if (instruction.isAtomic() || instruction.isVolatile()) return !instruction.use_empty();
    if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
      SmallVector<const Value *> objects;
      getUnderlyingObjects(load->getPointerOperand(), objects);
      return any_of(objects, [&](const Value *object) { return contentVaries(*object); });
    }
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || call->use_empty() || !call->getCalledFunction()->isDeclaration()) return false;
    const std::optional<Op> op = ir::operationCalledBy(*call);
    if (!op)
      return any_of(call->args(), [](const Value *value) { return isa<AllocaInst>(getUnderlyingObject(value)); });
    if (op == Op::Load) return !isa<AllocaInst>(call->getArgOperand(0)) && contentVaries(*call->getArgOperand(0));
    if (is_contained({Op::GlobalId, Op::LocalId, Op::SubgroupLane, Op::SubgroupId}, *op)) return true;
    return infoOf(*op).effect != Effect::None && (infoOf(*op).effect != Effect::Reads || hasFences);
  }

  /// A local that varies makes its loads vary, since they use it.
  void markEffectsOf(Instruction &instruction) {
    mark(instruction);
    if (ir::operationCalledBy(instruction) == Op::Store && isa<AllocaInst>(instruction.getOperand(0)))
      mark(*instruction.getOperand(0));
    if (isa<ReturnInst>(instruction)) markResultOf(*instruction.getFunction());
  }

  void passOn(Use &use) {
    auto &user = *cast<Instruction>(use.getUser());
    Function *callee = isa<CallInst>(user) ? cast<CallInst>(user).getCalledFunction() : nullptr;
    if (callee && pauses.includes(callee)) return mark(*callee->getArg(use.getOperandNo()));
    markEffectsOf(user);
    if (isa<BranchInst, SwitchInst>(user)) diverge(*user.getParent());
  }

  void diverge(BasicBlock &branch) {
    const Ways &own = ways.at(branch.getParent());
    if (!own.staying.contains(&branch) || !noteDepartures(branch, own)) return;
    Blocks apart(from_range,
                 make_filter_range(successors(&branch), [&](BasicBlock *next) { return own.staying.contains(next); }));
    if (apart.size() < 2) return;
    BasicBlock *join = own.joinAfter(branch);
    apart.remove(join);
    for (size_t index = 0; index < apart.size(); ++index) {
      BasicBlock &block = *apart[index];
      if (own.barriers.contains(&block) || own.iterations.contains(&block)) {
        found.missEachOther = true;
        return;
      }
      noteDepartures(block, own);
      for (Instruction &instruction : block) markEffectsOf(instruction);
      for (BasicBlock *next : successors(&block))
        if (next != join && own.staying.contains(next)) apart.insert(next);
    }
    apart.insert(&branch);
    if (join) markMerges(*join, apart);
  }

  /// The join may be a loop's header, whose counter is the same by whichever way they come.
  void markMerges(BasicBlock &join, const Blocks &apart) {
    for (PHINode &phi : join.phis()) {
      SmallPtrSet<const Value *, 2> merged;
      for (const auto [value, from] : zip_equal(phi.incoming_values(), phi.blocks()))
        if (apart.contains(from)) merged.insert(value);
      if (merged.size() > 1) mark(phi);
    }
  }

  /// Returns whether the block is new.
  bool noteDepartures(BasicBlock &block, const Ways &own) {
    if (!diverging.insert(&block).second) return false;
    // After the last barrier it does not matter who goes where.
    if (none_of(successors(&block), [&](BasicBlock *next) { return own.staying.contains(next); })) return true;
    for (const auto [index, next] : enumerate(successors(&block)))
      if (!own.staying.contains(next) && own.returning.contains(next))
        found.departures[block.getTerminator()].push_back(index);
    return true;
  }

  Module &module;
  const Function &entry;
  const Pauses &pauses;
  bool hasFences;
  std::map<const Function *, Ways> ways; ///< of the functions that pause
  SetVector<Value *> varying;
  DenseSet<const BasicBlock *> diverging; ///< those whose end the invocations may not pass together
  Divergence found;
};

} // namespace

Divergence findDivergence(Module &module, const Pauses &pauses) { return Finder(module, pauses).run(); }

} // namespace unpoint::lower
