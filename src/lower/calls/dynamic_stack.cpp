#include "lower/calls/dynamic_stack.h"

#include "ir/locals.h"
#include "ir/markers.h"
#include "ir/memory.h"
#include "ir/reachable.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

class DynamicStack {
public:
  DynamicStack(Module &module, uint64_t stackBytes) : builder(module.getContext()), stackBytes(stackBytes) {
    Type *bytes = ArrayType::get(builder.getInt8Ty(), stackBytes);
    memory = new GlobalVariable(module, bytes, false, GlobalValue::InternalLinkage, UndefValue::get(bytes), "stack");
    ir::setSharing(*memory, ir::Sharing::Invocation);
    top = new GlobalVariable(module, builder.getInt32Ty(), false, GlobalValue::InternalLinkage, builder.getInt32(0),
                             "stack_top");
  }

  void freeOnReturn(Function &function) {
    builder.SetInsertPoint(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *before = loadTop();
    for (BasicBlock &block : function) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      builder.CreateStore(before, top);
    }
  }

  Value *replacementOf(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    if (auto *local = dyn_cast<AllocaInst>(&instruction)) return allocate(*local);
    if (cast<IntrinsicInst>(instruction).getIntrinsicID() == Intrinsic::stacksave)
      return builder.CreateIntToPtr(loadTop(), instruction.getType());
    return builder.CreateStore(builder.CreatePtrToInt(instruction.getOperand(0), builder.getInt32Ty()), top);
  }

private:
  Value *loadTop() { return builder.CreateLoad(builder.getInt32Ty(), top); }

  Value *allocate(AllocaInst &local) {
    memory->setAlignment(std::max({memory->getAlign().valueOrOne(), local.getAlign(), Align(4)}));
    const uint64_t slack = std::max(local.getAlign(), Align(4)).value() - 1;
    const uint64_t elementBytes = local.getDataLayout().getTypeAllocSize(local.getAllocatedType());
    Value *start =
        builder.CreateAnd(builder.CreateAdd(loadTop(), builder.getInt32(slack)), static_cast<uint32_t>(~slack));
    Value *count = builder.CreateZExtOrTrunc(local.getArraySize(), builder.getInt64Ty());
    Value *bytes = builder.CreateMul(builder.CreateTrunc(count, builder.getInt32Ty()),
                                     builder.getInt32(std::min(elementBytes, stackBytes)));
    Value *end = builder.CreateAdd(start, bytes);
    Value *isFull = builder.CreateOr(
        builder.CreateICmpUGT(count, builder.getInt64(stackBytes / std::max<uint64_t>(elementBytes, 1))),
        builder.CreateICmpUGT(end, builder.getInt32(stackBytes)));
    ir::markTrapIf(builder, isFull,
                   concat("variable-length arrays need more than ", stackBytes, " bytes; raise --dynamic-stack"));
    builder.CreateStore(end, top);
    return builder.CreateInBoundsPtrAdd(memory, start);
  }

  IRBuilder<> builder;
  uint64_t stackBytes;
  GlobalVariable *memory;
  GlobalVariable *top;
};

bool usesDynamicStack(const Instruction *instruction) {
  if (const auto *local = dyn_cast<AllocaInst>(instruction)) return !local->isStaticAlloca();
  const auto *call = dyn_cast<IntrinsicInst>(instruction);
  return call && is_contained({Intrinsic::stacksave, Intrinsic::stackrestore}, call->getIntrinsicID());
}

} // namespace

bool lowerDynamicAllocas(Module &module, Context &context) {
  for (Function &function : module)
    if (!function.isDeclaration()) ir::gatherFixedAllocas(function);
  const auto users = filter_to_vector(ir::instructionsOf<Instruction>(module), usesDynamicStack);
  if (users.empty()) return true; // gathering may have moved locals

  DynamicStack stack(module, context.options.dynamicStackBytes);
  SmallPtrSet<Function *, 4> functions;
  for (Instruction *user : users) {
    if (functions.insert(user->getFunction()).second) stack.freeOnReturn(*user->getFunction());
    user->replaceAllUsesWith(stack.replacementOf(*user));
    user->eraseFromParent();
  }
  return true;
}

} // namespace unpoint::lower
