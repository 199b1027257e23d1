#include "front/clang/large_results.h"

#include "ir/reachable.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::front {
namespace {

bool isLarge(Type *type, const DataLayout &layout) {
  constexpr uint64_t largestValue = 1024;
  return type->isAggregateType() && type->isSized() && layout.getTypeAllocSize(type) > largestValue;
}

FunctionType *withAddressFirst(FunctionType *type) {
  SmallVector<Type *> parameters = {PointerType::getUnqual(type->getContext())};
  append_range(parameters, type->params());
  return FunctionType::get(Type::getVoidTy(type->getContext()), parameters, type->isVarArg());
}

AttributeList withAddressFirst(AttributeList attributes, size_t count, LLVMContext &context) {
  SmallVector<AttributeSet> parameters(1);
  for (unsigned index = 0; index < count; ++index) parameters.push_back(attributes.getParamAttrs(index));
  // A pure function now writes to memory.
  return AttributeList::get(context, attributes.getFnAttrs().removeAttribute(context, Attribute::Memory), {},
                            parameters);
}

/// Makes the users of a large value, which lies at `address`, read it from there, and removes it.
void readFromMemory(Instruction &value, Value *address, Align alignment) {
  const DataLayout &layout = value.getDataLayout();
  for (Use &use : make_early_inc_range(value.uses())) {
    auto *user = cast<Instruction>(use.getUser());
    IRBuilder<> builder(user);
    if (const auto *store = dyn_cast<StoreInst>(user); store && isLarge(value.getType(), layout)) {
      builder.CreateMemCpy(store->getOperand(1), store->getAlign(), address, alignment,
                           layout.getTypeAllocSize(value.getType()), store->isVolatile());
      user->eraseFromParent();
    } else if (const auto *part = dyn_cast<ExtractValueInst>(user)) {
      SmallVector<Value *> path = {builder.getInt32(0)};
      for (const unsigned index : part->indices()) path.push_back(builder.getInt32(index));
      const int64_t offset = layout.getIndexedOffsetInType(value.getType(), path);
      readFromMemory(*user, builder.CreateInBoundsPtrAdd(address, builder.getInt64(offset)),
                     commonAlignment(alignment, offset));
    } else {
      use.set(builder.CreateAlignedLoad(value.getType(), address, alignment));
    }
  }
  value.eraseFromParent();
}

void rewriteCall(CallBase &call) {
  AllocaInst *result = IRBuilder<>(&call.getFunction()->front().front()).CreateAlloca(call.getType());
  SmallVector<Value *> arguments = {result};
  append_range(arguments, call.args());
  const FunctionCallee callee(withAddressFirst(call.getFunctionType()), call.getCalledOperand());
  IRBuilder<> builder(&call);
  CallBase *replacement = nullptr;
  if (const auto *invoke = dyn_cast<InvokeInst>(&call))
    replacement = builder.CreateInvoke(callee, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  else
    replacement = builder.CreateCall(callee, arguments);
  replacement->setCallingConv(call.getCallingConv());
  replacement->setAttributes(withAddressFirst(call.getAttributes(), call.arg_size(), call.getContext()));
  readFromMemory(call, result, result->getAlign());
}

void rewriteReturn(ReturnInst &exit, Value *result) {
  IRBuilder<> builder(&exit);
  Value *value = exit.getReturnValue();
  builder.CreateStore(value, result);
  builder.CreateRetVoid();
  exit.eraseFromParent();
  if (auto *load = dyn_cast<LoadInst>(value); load && load->hasOneUse() && load->getNextNode() == load->user_back())
    readFromMemory(*load, load->getPointerOperand(), load->getAlign());
}

void rewriteFunction(Function &old) {
  Function *function = Function::Create(withAddressFirst(old.getFunctionType()), old.getLinkage());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->setAttributes(withAddressFirst(old.getAttributes(), old.arg_size(), old.getContext()));
  function->setComdat(old.getComdat());
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->end(), &old);
  for (auto [from, to] : zip_equal(old.args(), drop_begin(function->args()))) {
    from.replaceAllUsesWith(&to);
    to.takeName(&from);
  }
  for (BasicBlock &block : *function)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator())) rewriteReturn(*exit, function->getArg(0));
  old.replaceAllUsesWith(function);
  old.eraseFromParent();
}

} // namespace

void returnLargeResultsByAddress(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  for (CallBase *call : ir::instructionsOf<CallBase>(module))
    if (isLarge(call->getType(), layout) && !call->isInlineAsm()) rewriteCall(*call);
  for (Function &function : make_early_inc_range(module))
    if (isLarge(function.getReturnType(), layout)) rewriteFunction(function);
}

} // namespace unpoint::front
