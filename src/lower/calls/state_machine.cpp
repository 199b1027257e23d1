#include "lower/calls/state_machine.h"

#include "ir/markers.h"
#include "ir/operations.h"
#include "lower/calls/call_stacks.h"
#include "lower/growth/inlined_size.h"
#include "lower/optimize.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Whether some path from the start of one of these blocks reaches a use of the value without passing its definition.
bool isLiveInto(const Value &value, const BasicBlock &home, const SmallPtrSetImpl<BasicBlock *> &blocks) {
  SmallSetVector<const BasicBlock *, 16> live;
  const auto add = [&](const BasicBlock *block) {
    if (block != &home) live.insert(block);
  };
  for (const Use &use : value.uses()) {
    const auto *phi = dyn_cast<PHINode>(use.getUser());
    add(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  size_t next = 0;
  while (next < live.size()) {
    const BasicBlock *block = live[next++];
    if (blocks.contains(block)) return true;
    for_each(predecessors(block), add);
  }
  return false;
}

/// Coming back from a call into the middle of a loop would give that loop a second entry. So such a loop goes round by
/// way of the machine's own loop: this puts a block on each of its back edges, to become a state.
SmallVector<BasicBlock *> splitBackEdgesAround(Function &function, ArrayRef<CallInst *> calls) {
  const LoopInfo loops{DominatorTree(function)};
  SmallSetVector<const Loop *, 4> around;
  for (const CallInst *call : calls)
    for (const Loop *loop = loops.getLoopFor(call->getParent()); loop; loop = loop->getParentLoop())
      around.insert(loop);
  SmallVector<std::pair<BasicBlock *, SmallVector<BasicBlock *>>> backEdges;
  for (const Loop *loop : around) loop->getLoopLatches(backEdges.emplace_back(loop->getHeader(), 0).second);
  return map_to_vector(backEdges, [](auto &edges) {
    BasicBlock *latch = SplitBlockPredecessors(edges.first, edges.second, "");
    return latch->splitBasicBlock(latch->getTerminator());
  });
}

class StateMachine {
public:
  StateMachine(ArrayRef<Function *> functions, std::optional<uint32_t> maxDepth)
      : module(*functions.front()->getParent()), builder(module.getContext()), maxDepth(maxDepth) {
    for (Function *function : functions) members[function];
  }

  Function &build() {
    for (auto &[function, member] : members) saveAcrossCalls(*function, member);
    declareLoop();
    if (!maxDepth) overlayFrames();
    for (auto &[function, member] : members) absorb(*function, member);
    for (auto &[function, member] : members) {
      for (CallInst *call : member.calls) replaceCall(*call, *function);
      for (BasicBlock *iteration : member.iterations) replaceIteration(*iteration);
      for (ReturnInst *exit : member.returns) replaceReturn(*exit, member);
    }
    for (auto &[function, member] : members) forwardToLoop(*function, member);
    EliminateUnreachableBlocks(*loop);
    if (!maxDepth) keepSlotsInMemory();
    promoteLocals(*loop);
    return *loop;
  }

private:
  /// How many variables of each type are in use.
  using Tally = SmallDenseMap<Type *, unsigned>;
  using Pool = DenseMap<std::pair<Type *, unsigned>, AllocaInst *>;

  struct Member {
    SmallVector<CallInst *> calls; ///< those that it makes of members
    SmallVector<ReturnInst *> returns;
    SmallVector<BasicBlock *> iterations; ///< where its loops around those calls go round
    bool isCalledFromOutside = false;
    unsigned firstParameter = 0; ///< of the loop
    unsigned resultIndex = 0;
    SmallVector<AllocaInst *> saved; ///< the values that outlive its calls
    Tally heldByCallers;
    SmallVector<AllocaInst *> arguments;
    AllocaInst *result = nullptr;
    AllocaInst *returnState = nullptr; ///< where there is no stack
    ConstantInt *state = nullptr;
  };

  /// Moves into an `alloca` each value that a call among the members would overwrite.
  void saveAcrossCalls(Function &function, Member &member) {
    member.isCalledFromOutside = function.use_empty() || any_of(function.users(), [&](User *user) {
                                   return !members.contains(cast<CallInst>(user)->getFunction());
                                 });
    builder.SetInsertPoint(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (llvm::Argument &parameter : function.args()) {
      Value *copy = builder.CreateFreeze(&parameter, parameter.getName());
      parameter.replaceUsesWithIf(copy, [&](const Use &use) { return use.getUser() != copy; });
    }
    for (Instruction &instruction : instructions(function)) {
      if (auto *exit = dyn_cast<ReturnInst>(&instruction)) member.returns.push_back(exit);
      if (auto *call = dyn_cast<CallInst>(&instruction); call && members.contains(call->getCalledFunction()))
        member.calls.push_back(call);
    }
    member.iterations = splitBackEdgesAround(function, member.calls);
    SmallPtrSet<BasicBlock *, 8> resumptions(from_range, member.iterations);
    for (CallInst *call : member.calls) {
      // The result is defined after the call has come back, and the arguments are used before it leaves.
      builder.SetInsertPoint(call->getNextNode());
      if (!call->getType()->isVoidTy()) {
        Value *result = builder.CreateFreeze(call, call->getName());
        call->replaceUsesWithIf(result, [&](const Use &use) { return use.getUser() != result; });
      }
      resumptions.insert(call->getParent()->splitBasicBlock(call->getNextNode()));
    }
    SmallVector<Instruction *> live;
    for (Instruction &instruction : instructions(function))
      if (!isa<AllocaInst>(instruction) && !is_contained(member.calls, &instruction) &&
          isLiveInto(instruction, *instruction.getParent(), resumptions))
        live.push_back(&instruction);
    for (Instruction *value : live) member.saved.push_back(DemoteRegToStack(*value));
  }

  FunctionType *loopType() {
    SmallVector<Type *> parameters = {builder.getInt32Ty()};
    SmallVector<Type *> results;
    for (auto &[function, member] : members) {
      if (!member.isCalledFromOutside) continue;
      member.firstParameter = parameters.size();
      member.resultIndex = results.size();
      append_range(parameters, function->getFunctionType()->params());
      if (!function->getReturnType()->isVoidTy()) results.push_back(function->getReturnType());
    }
    Type *result = results.empty() ? builder.getVoidTy() : StructType::get(module.getContext(), results);
    return FunctionType::get(result, parameters, false);
  }

  void declareLoop() {
    const Function &first = *members.front().first;
    loop = Function::Create(loopType(), GlobalValue::InternalLinkage, first.getName() + ".loop", module);
    if (any_of(members, [](const auto &member) { return member.first->isConvergent(); })) loop->setConvergent();
    BasicBlock *entry = newBlock();
    dispatch = newBlock();
    finish = newBlock();
    builder.SetInsertPoint(entry);
    builder.SetCurrentDebugLocation({});
    state = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "state");
    depth = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "depth");
    builder.CreateStore(loop->getArg(0), state);
    builder.CreateStore(builder.getInt32(0), depth);
    for (auto &[function, member] : members) declareSlots(*function, member);
    builder.CreateBr(dispatch);
    if (maxDepth) stacks.emplace(to_vector(members.keys()), *maxDepth);

    builder.SetInsertPoint(finish);
    Value *results = loop->getReturnType()->isVoidTy() ? nullptr : Constant::getNullValue(loop->getReturnType());
    for (auto &[function, member] : members)
      if (member.isCalledFromOutside && member.result)
        results = builder.CreateInsertValue(results, load(member.result), member.resultIndex);
    builder.Insert(ReturnInst::Create(module.getContext(), results));

    BasicBlock *nowhere = newBlock();
    IRBuilder<>(nowhere).CreateUnreachable();
    builder.SetInsertPoint(dispatch);
    choice = builder.CreateSwitch(load(state), nowhere);
  }

  void declareSlots(const Function &function, Member &member) {
    // Arguments and results are read at once. But the loop's own parameters all arrive together.
    if (member.isCalledFromOutside) argumentSlots.clear();
    Tally arguments;
    for (const llvm::Argument &parameter : function.args()) {
      member.arguments.push_back(takeSlot(argumentSlots, arguments, parameter.getType(), "argument"));
      if (member.isCalledFromOutside)
        builder.CreateStore(loop->getArg(member.firstParameter + parameter.getArgNo()), member.arguments.back());
    }
    if (Tally none; !function.getReturnType()->isVoidTy())
      member.result = takeSlot(resultSlots, none, function.getReturnType(), "result");
  }

  AllocaInst *takeSlot(Pool &pool, Tally &inUse, Type *type, StringRef name) {
    AllocaInst *&slot = pool[{type, inUse[type]++}];
    if (!slot) slot = slots.emplace_back(IRBuilder<>(state).CreateAlloca(type, nullptr, name));
    return slot;
  }

  /// Functions that are never under way together share their variables. Every variable of the machine is live all
  /// round its loop, and a driver's time grows with their number.
  void overlayFrames() {
    Pool frames;
    for (auto &[function, member] : reverse(members)) {
      Tally inUse = member.heldByCallers;
      member.returnState = takeSlot(frames, inUse, builder.getInt32Ty(), "saved");
      for (AllocaInst *own : member.saved) {
        own->replaceAllUsesWith(takeSlot(frames, inUse, own->getAllocatedType(), "saved"));
        own->eraseFromParent();
      }
      for (const CallInst *call : member.calls) {
        Tally &held = members[call->getCalledFunction()].heldByCallers;
        for (const auto &[type, count] : inUse) held[type] = std::max(held[type], count);
      }
    }
  }

  /// As values they would be merged at every state. An index that no driver can foresee keeps an array in memory.
  void keepSlotsInMemory() {
    MapVector<Type *, SmallVector<AllocaInst *>> byType;
    for (AllocaInst *slot : slots) byType[slot->getAllocatedType()].push_back(slot);
    for (const auto &[type, own] : byType) {
      if (!type->isIntegerTy(32) && !type->isIntegerTy(64) && !type->isFloatTy()) continue;
      builder.SetInsertPoint(loop->getEntryBlock().begin());
      Value *array = builder.CreateAlloca(ArrayType::get(type, std::max<size_t>(own.size(), longerThanRegisters)),
                                          nullptr, "saved");
      builder.SetInsertPoint(loop->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      ir::callOperation(
          builder, Op::Store, builder.getVoidTy(),
          {array, ir::callOperation(builder, Op::OpaqueZero, builder.getInt32Ty()), Constant::getNullValue(type)});
      for (const auto [index, slot] : enumerate(own)) {
        for (User *user : to_vector(slot->users())) {
          auto *access = cast<Instruction>(user);
          builder.SetInsertPoint(access);
          if (isa<StoreInst>(access))
            ir::callOperation(builder, Op::Store, builder.getVoidTy(),
                              {array, builder.getInt32(index), access->getOperand(0)});
          else
            access->replaceAllUsesWith(ir::callOperation(builder, Op::Load, type, {array, builder.getInt32(index)}));
          access->eraseFromParent();
        }
      }
    }
  }

  void absorb(Function &function, Member &member) {
    BasicBlock *start = &function.getEntryBlock();
    loop->splice(loop->end(), &function);
    member.state = newState(start);
    for (Instruction &instruction : make_early_inc_range(*start))
      if (auto *local = dyn_cast<AllocaInst>(&instruction)) moveToStack(*local);
    builder.SetInsertPoint(&start->front());
    for (const auto [parameter, slot] : zip_equal(function.args(), member.arguments))
      parameter.replaceAllUsesWith(load(slot));
  }

  void moveToStack(AllocaInst &local) {
    if (!maxDepth) return local.moveBefore(loop->getEntryBlock().begin());
    while (!local.use_empty()) {
      Use &use = *local.use_begin();
      auto *phi = dyn_cast<PHINode>(use.getUser());
      builder.SetInsertPoint(phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser()));
      Value *address = stacks->addressOf(local, load(depth), builder);
      if (phi)
        phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address);
      else
        use.set(address);
    }
    local.eraseFromParent();
  }

  void replaceCall(CallInst &call, const Function &caller) {
    const Member &callee = members[call.getCalledFunction()];
    BasicBlock *block = call.getParent();
    BasicBlock *resumption = block->getSingleSuccessor();
    builder.SetInsertPoint(&resumption->front());
    if (maxDepth && stacks->levelsOf(caller) > 1)
      builder.CreateStore(builder.CreateSub(load(depth), builder.getInt32(stacks->levelsOf(caller) - 1)), depth);
    if (callee.result) call.replaceAllUsesWith(load(callee.result));

    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    if (maxDepth)
      push(newState(resumption), caller, *call.getCalledFunction());
    else
      builder.CreateStore(newState(resumption), callee.returnState);
    for (const auto [argument, slot] : zip_equal(call.args(), callee.arguments)) builder.CreateStore(argument, slot);
    jumpTo(callee.state);
    call.eraseFromParent();
  }

  void replaceIteration(BasicBlock &iteration) {
    BasicBlock *latch = iteration.getSinglePredecessor();
    latch->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(latch);
    jumpTo(newState(&iteration));
  }

  void replaceReturn(ReturnInst &exit, const Member &member) {
    builder.SetInsertPoint(&exit);
    if (member.result) builder.CreateStore(exit.getReturnValue(), member.result);
    BasicBlock *block = exit.getParent();
    exit.eraseFromParent();
    builder.SetInsertPoint(block);
    if (maxDepth)
      jumpTo(pop());
    else if (member.isCalledFromOutside)
      builder.CreateBr(finish);
    else
      jumpTo(load(member.returnState));
  }

  /// The state to come back to lies in the caller's last level. So a return pops that one, and the caller the rest.
  void push(Value *returnState, const Function &caller, const Function &callee) {
    const uint32_t levels = stacks->levelsOf(caller);
    Value *deeper = builder.CreateAdd(load(depth), builder.getInt32(levels));
    BasicBlock *full = newBlock();
    BasicBlock *enter = newBlock();
    const uint32_t tooDeep = stacks->capacity() - stacks->levelsOf(callee) + 1;
    builder.CreateCondBr(builder.CreateICmpUGE(deeper, builder.getInt32(tooDeep)), full, enter);
    builder.SetInsertPoint(full);
    ir::markTrap(builder, stacks->describeOverflow());
    builder.CreateUnreachable();
    builder.SetInsertPoint(enter);
    Value *last = levels > 1 ? builder.CreateSub(deeper, builder.getInt32(1)) : load(depth);
    builder.CreateStore(returnState, stacks->returnStateAt(last, builder));
    builder.CreateStore(deeper, depth);
  }

  /// Leaves the loop if the stack is empty.
  Value *pop() {
    BasicBlock *back = newBlock();
    builder.CreateCondBr(builder.CreateIsNull(load(depth)), finish, back);
    builder.SetInsertPoint(back);
    Value *shallower = builder.CreateSub(load(depth), builder.getInt32(1));
    builder.CreateStore(shallower, depth);
    return builder.CreateLoad(builder.getInt32Ty(), stacks->returnStateAt(shallower, builder));
  }

  void forwardToLoop(Function &function, const Member &member) {
    if (!member.isCalledFromOutside) return function.eraseFromParent();
    function.setSubprogram(nullptr);
    IRBuilder<> forward(BasicBlock::Create(module.getContext(), "", &function));
    auto arguments =
        map_to_vector(loop->getFunctionType()->params(), [](Type *type) -> Value * { return PoisonValue::get(type); });
    arguments.front() = member.state;
    for (llvm::Argument &parameter : function.args())
      arguments[member.firstParameter + parameter.getArgNo()] = &parameter;
    Value *results = forward.CreateCall(loop, arguments);
    if (member.result)
      forward.CreateRet(forward.CreateExtractValue(results, member.resultIndex));
    else
      forward.CreateRetVoid();
  }

  BasicBlock *newBlock() { return BasicBlock::Create(module.getContext(), "", loop); }
  Value *load(AllocaInst *slot) { return builder.CreateLoad(slot->getAllocatedType(), slot); }

  ConstantInt *newState(BasicBlock *start) {
    ConstantInt *number = builder.getInt32(choice->getNumCases());
    choice->addCase(number, start);
    return number;
  }

  void jumpTo(Value *next) {
    builder.CreateStore(next, state);
    builder.CreateBr(dispatch);
  }

  Module &module;
  IRBuilder<> builder;
  std::optional<uint32_t> maxDepth;
  MapVector<Function *, Member> members;
  Function *loop = nullptr;
  BasicBlock *dispatch = nullptr;
  BasicBlock *finish = nullptr;
  SwitchInst *choice = nullptr;
  AllocaInst *state = nullptr;
  AllocaInst *depth = nullptr;
  std::optional<CallStacks> stacks;
  SmallVector<AllocaInst *> slots; ///< of all pools
  Pool argumentSlots;
  Pool resultSlots;
};

} // namespace

Function &joinInOneLoop(ArrayRef<Function *> functions, std::optional<uint32_t> maxDepth) {
  return StateMachine(functions, maxDepth).build();
}

} // namespace unpoint::lower
