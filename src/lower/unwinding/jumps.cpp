#include "lower/unwinding/jumps.h"

#include "ir/calls.h"
#include "ir/locals.h"
#include "ir/memory.h"
#include "ir/unwinding.h"
#include "lower/unwinding/symbols.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral setters[] = {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "__unpoint_setjmp"};
constexpr StringLiteral jumpers[] = {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "__unpoint_longjmp"};
constexpr StringLiteral exits[] = {"exit", "_exit", "_Exit", "quick_exit"};

/// It gets a body, since programs such as libpng call it through a pointer.
void defineJump(Function &function) {
  function.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateStore(function.getArg(1), &unwindingWord(*function.getParent(), "value"));
  callRoutine(builder, jumpSymbol, builder.getVoidTy(), builder.CreateLoad(builder.getInt32Ty(), function.getArg(0)));
  builder.CreateUnreachable();
}

/// The call stays for any other status, and becomes a trap.
bool leaveIfZero(CallBase &call) {
  if (call.arg_size() != 1 || !call.getArgOperand(0)->getType()->isIntegerTy()) return false;
  IRBuilder<> builder(&call);
  Value *succeeds = builder.CreateIsNull(call.getArgOperand(0));
  if (succeeds == builder.getFalse()) return false;
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(succeeds, call.getIterator(), true));
  if (!calls(call, "exit"))
    builder.CreateStore(builder.getInt32(1), &unwindingWord(*call.getModule(), ir::quickExitWord));
  callRoutine(builder, jumpSymbol, builder.getVoidTy(), builder.getInt32(forExit));
  return true;
}

bool isSetter(const Instruction &instruction) {
  return any_of(setters, [&](StringRef symbol) { return calls(instruction, symbol); }) &&
         cast<Function>(cast<CallBase>(instruction).getCalledOperand())->isDeclaration() &&
         cast<CallBase>(instruction).arg_size() > 0 && instruction.getType()->isIntegerTy(32) &&
         instruction.getOperand(0)->getType()->isPointerTy();
}

void keepValuesInMemory(Function &function) {
  SmallVector<Instruction *> values;
  SmallVector<PHINode *> merges;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    // A jump may come back into a variable's scope.
    if (instruction.isLifetimeStartOrEnd()) {
      instruction.eraseFromParent();
      continue;
    }
    if (auto *merge = dyn_cast<PHINode>(&instruction)) merges.push_back(merge);
    if (!instruction.getParent()->isEntryBlock() && instruction.isUsedOutsideOfBlock(instruction.getParent()))
      values.push_back(&instruction);
  }
  for (Instruction *value : values) DemoteRegToStack(*value);
  for (PHINode *merge : merges) DemotePHIToStack(merge);
}

} // namespace

GlobalVariable &unwindingWord(Module &module, StringRef name) {
  const std::string symbol = (ir::unwindingPrefix + name).str();
  if (GlobalVariable *known = module.getNamedGlobal(symbol)) return *known;
  Type *word = Type::getInt32Ty(module.getContext());
  auto *variable =
      new GlobalVariable(module, word, false, GlobalValue::InternalLinkage, Constant::getNullValue(word), symbol);
  ir::setSharing(*variable, ir::Sharing::Invocation);
  return *variable;
}

bool prepareJumps(Module &module) {
  bool found = any_of(setters, [&](StringRef symbol) { return lacks(module, symbol); });
  LLVMContext &llvm = module.getContext();
  for (const StringRef symbol : jumpers) {
    if (!lacks(module, symbol)) continue;
    Function &function = *module.getFunction(symbol);
    if (!equal(function.getFunctionType()->params(),
               ArrayRef<Type *>{PointerType::get(llvm, 0), Type::getInt32Ty(llvm)}))
      continue;
    defineJump(function);
    found = true;
  }
  for (const StringRef symbol : exits) {
    if (!lacks(module, symbol)) continue;
    ir::callDirectlyFromPointers(*module.getFunction(symbol));
    for (CallBase *call : callsOf(module, symbol)) found |= leaveIfZero(*call);
  }
  return found;
}

Landings::Landings(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction *setter : to_vector(make_pointer_range(make_filter_range(instructions(function), isSetter))))
    calls.push_back(isa<InvokeInst>(setter) ? changeToCall(cast<InvokeInst>(setter)) : cast<CallInst>(setter));
  if (calls.empty()) return;
  Module &module = *function.getParent();
  ir::gatherFixedAllocas(function);
  BasicBlock &entry = function.getEntryBlock();
  entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  const bool growsStack = any_of(instructions(function), [](const Instruction &instruction) {
    return isa<AllocaInst>(instruction) && !cast<AllocaInst>(instruction).isStaticAlloca();
  });

  IRBuilder<> builder(entry.getTerminator());
  Type *word = builder.getInt32Ty();
  GlobalVariable &drawn = unwindingWord(module, "tickets");
  Value *before = builder.CreateLoad(word, &drawn);
  builder.CreateStore(builder.CreateAdd(before, builder.getInt32(calls.size())), &drawn);
  firstOwnTicket = builder.CreateAdd(before, builder.getInt32(firstTicket));

  for (CallInst *call : calls) {
    IRBuilder<> locals(&entry, entry.begin());
    Value *result = locals.CreateAlloca(word);
    Value *stack = growsStack ? locals.CreateAlloca(builder.getPtrTy()) : nullptr;
    builder.SetInsertPoint(call);
    builder.CreateStore(builder.CreateAdd(firstOwnTicket, builder.getInt32(landings.size())), call->getArgOperand(0));
    builder.CreateStore(builder.getInt32(0), result);
    if (stack) builder.CreateStore(builder.CreateStackSave(), stack);
    BasicBlock *after = call->getParent()->splitBasicBlock(call);
    builder.SetInsertPoint(call);
    call->replaceAllUsesWith(builder.CreateLoad(word, result));
    call->eraseFromParent();

    builder.SetInsertPoint(landings.emplace_back(BasicBlock::Create(module.getContext(), "", &function, after)));
    builder.CreateStore(builder.getInt32(notUnwinding), &unwindingWord(module, "reason"));
    Value *given = builder.CreateLoad(word, &unwindingWord(module, "value"));
    builder.CreateStore(builder.CreateBinaryIntrinsic(Intrinsic::umax, given, builder.getInt32(1)), result);
    if (stack) builder.CreateStackRestore(builder.CreateLoad(builder.getPtrTy(), stack));
    builder.CreateBr(after);
  }
  keepValuesInMemory(function);
}

void Landings::dispatch(IRBuilderBase &builder, Value *ticket, BasicBlock *otherwise) const {
  SwitchInst *choice = builder.CreateSwitch(builder.CreateSub(ticket, firstOwnTicket), otherwise);
  for (const auto [index, landing] : enumerate(landings)) choice->addCase(builder.getInt32(index), landing);
}

} // namespace unpoint::lower
