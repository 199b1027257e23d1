#include "front/indirect_results.h"

#include "ir/reachable.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::front {
namespace {

/// Which types cannot travel as values.
class Classifier {
public:
  explicit Classifier(const DataLayout &layout) : layout(layout) {}

  bool isReturnedByAddress(Type *type) {
    return type->isAggregateType() && hasFixedSize(type) && (isLarge(type) || paddingOf(type) == Padding::InUnion);
  }

  /// For a part of such a result, which may be a union's member.
  bool isCopiedAsBytes(Type *type) { return hasFixedSize(type) && (isLarge(type) || paddingOf(type) != Padding::None); }

private:
  enum class Padding : uint8_t { None, Unused, InUnion };

  static bool hasFixedSize(const Type *type) { return type->isSized() && !type->isScalableTy(); }

  bool isLarge(Type *type) const {
    constexpr uint64_t largestValue = 1024;
    return type->isAggregateType() && layout.getTypeAllocSize(type) > largestValue;
  }

  Padding paddingOf(Type *type) {
    if (type->isArrayTy()) return paddingOf(type->getArrayElementType());
    auto *record = dyn_cast<StructType>(type);
    if (!record)
      return layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type) ? Padding::None : Padding::Unused;
    if (const auto found = known.find(record); found != known.end()) return found->second;
    Padding padding = layout.getStructLayout(record)->hasPadding() ? Padding::Unused : Padding::None;
    for (Type *member : record->elements()) padding = std::max(padding, paddingOf(member));
    if (padding == Padding::Unused && record->hasName() && record->getName().starts_with("union."))
      padding = Padding::InUnion;
    return known[record] = padding;
  }

  const DataLayout &layout;
  DenseMap<StructType *, Padding> known;
};

FunctionType *withAddressFirst(FunctionType *type) {
  SmallVector<Type *> parameters = {PointerType::getUnqual(type->getContext())};
  append_range(parameters, type->params());
  return FunctionType::get(Type::getVoidTy(type->getContext()), parameters, type->isVarArg());
}

AttributeList withAddressFirst(AttributeList attributes, size_t count, Type *result) {
  LLVMContext &context = result->getContext();
  SmallVector<AttributeSet> parameters = {AttributeSet::get(context, Attribute::getWithStructRetType(context, result))};
  for (unsigned index = 0; index < count; ++index) parameters.push_back(attributes.getParamAttrs(index));
  // A pure function now writes to memory.
  return AttributeList::get(context, attributes.getFnAttrs().removeAttribute(context, Attribute::Memory), {},
                            parameters);
}

/// Makes those who store a loaded value, or take a part of it, read its memory instead, which must not have changed.
void readFromMemory(LoadInst &value, Classifier &types) {
  const DataLayout &layout = value.getDataLayout();
  Value *address = value.getPointerOperand();
  for (User *user : make_early_inc_range(value.users())) {
    IRBuilder<> builder(cast<Instruction>(user));
    if (auto *store = dyn_cast<StoreInst>(user); store && types.isCopiedAsBytes(value.getType())) {
      builder.CreateMemCpy(store->getPointerOperand(), store->getAlign(), address, value.getAlign(),
                           layout.getTypeAllocSize(value.getType()), store->isVolatile());
      store->eraseFromParent();
    } else if (auto *part = dyn_cast<ExtractValueInst>(user)) {
      SmallVector<Value *> path = {builder.getInt32(0)};
      for (const unsigned index : part->indices()) path.push_back(builder.getInt32(index));
      const int64_t offset = layout.getIndexedOffsetInType(value.getType(), path);
      Value *place = builder.CreateInBoundsPtrAdd(address, builder.getInt64(offset));
      LoadInst *loaded = builder.CreateAlignedLoad(part->getType(), place, commonAlignment(value.getAlign(), offset));
      part->replaceAllUsesWith(loaded);
      part->eraseFromParent();
      readFromMemory(*loaded, types);
    }
  }
  if (value.use_empty()) value.eraseFromParent();
}

void rewriteCall(CallBase &call, Classifier &types) {
  AllocaInst *result = IRBuilder<>(&call.getFunction()->front().front()).CreateAlloca(call.getType());
  SmallVector<Value *> arguments = {result};
  append_range(arguments, call.args());
  const FunctionCallee callee(withAddressFirst(call.getFunctionType()), call.getCalledOperand());
  IRBuilder<> builder(&call);
  CallBase *replacement = nullptr;
  if (auto *invoke = dyn_cast<InvokeInst>(&call)) {
    BasicBlock *next = SplitBlockPredecessors(invoke->getNormalDest(), invoke->getParent(), "");
    replacement = builder.CreateInvoke(callee, next, invoke->getUnwindDest(), arguments);
    builder.SetInsertPoint(next, next->begin());
  } else {
    replacement = builder.CreateCall(callee, arguments);
  }
  replacement->setCallingConv(call.getCallingConv());
  replacement->setAttributes(withAddressFirst(call.getAttributes(), call.arg_size(), call.getType()));
  LoadInst *value = builder.CreateAlignedLoad(call.getType(), result, result->getAlign());
  call.replaceAllUsesWith(value);
  call.eraseFromParent();
  readFromMemory(*value, types);
}

void rewriteReturn(ReturnInst &exit, Value *result, Classifier &types) {
  IRBuilder<> builder(&exit);
  Value *value = exit.getReturnValue();
  builder.CreateStore(value, result);
  builder.CreateRetVoid();
  exit.eraseFromParent();
  if (auto *load = dyn_cast<LoadInst>(value); load && load->hasOneUse() && load->getNextNode() == load->user_back())
    readFromMemory(*load, types);
}

void rewriteFunction(Function &old, Classifier &types) {
  Function *function = Function::Create(withAddressFirst(old.getFunctionType()), old.getLinkage());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->setAttributes(withAddressFirst(old.getAttributes(), old.arg_size(), old.getReturnType()));
  function->setComdat(old.getComdat());
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->end(), &old);
  for (auto [from, to] : zip_equal(old.args(), drop_begin(function->args()))) {
    from.replaceAllUsesWith(&to);
    to.takeName(&from);
  }
  for (BasicBlock &block : *function)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator())) rewriteReturn(*exit, function->getArg(0), types);
  old.replaceAllUsesWith(function);
  old.eraseFromParent();
}

} // namespace

void returnByAddress(Module &module) {
  Classifier types(module.getDataLayout());
  for (CallBase *call : ir::instructionsOf<CallBase>(module))
    if (types.isReturnedByAddress(call->getType()) && !call->isInlineAsm() && !isa<IntrinsicInst>(call))
      rewriteCall(*call, types);
  for (Function &function : make_early_inc_range(module))
    if (types.isReturnedByAddress(function.getReturnType()) && !function.isIntrinsic())
      rewriteFunction(function, types);
}

} // namespace unpoint::front
