#include "cpu/module.h"

#include "core/text.h"
#include "cpu/workgroup.h"
#include "ir/markers.h"
#include "ir/maths.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/source.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace unpoint::cpu {
namespace {

template <class Pointer> Constant *addressOf(Pointer pointer, Type *type) {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(type->getContext()), reinterpret_cast<uintptr_t>(pointer)), type);
}

bool mayWait(const Instruction &instruction) {
  return (instruction.isAtomic() || instruction.isVolatile()) && instruction.mayReadFromMemory() &&
         !instruction.use_empty();
}

class Connector {
public:
  Connector(Module &module, std::vector<TrapSite> &traps) : builder(module.getContext()), traps(traps) {}

  void connect(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    if (mayWait(instruction)) callHost(pause);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call) return;
    call->setCallingConv(CallingConv::C);
    const auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee || !isForeign(*callee)) return;
    Value *result = replacementFor(*call, *callee);
    if (!call->getType()->isVoidTy())
      call->replaceAllUsesWith(result ? result : Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }

  static bool isForeign(const Function &function) {
    return function.isDeclaration() && !function.isIntrinsic() && !ir::mathsFunctionOf(function);
  }

private:
  template <class... Words> void callHost(void (*function)(Words...), Words... words) {
    const SmallVector<Value *> arguments = {builder.getInt32(words)...};
    auto *type =
        FunctionType::get(builder.getVoidTy(), SmallVector<Type *>(arguments.size(), builder.getInt32Ty()), false);
    builder.CreateCall(type, addressOf(function, builder.getPtrTy()), arguments);
  }

  Value *trap(const CallInst &call, std::string message) {
    traps.push_back({std::move(message), ir::positionOf(call.getDebugLoc())});
    callHost(stop, static_cast<uint32_t>(traps.size()));
    return nullptr;
  }

  Value *readId(const Size3 &id, const CallInst &call) {
    Type *word = builder.getInt32Ty();
    return builder.CreateLoad(word,
                              builder.CreateGEP(word, addressOf(id.data(), builder.getPtrTy()), call.getArgOperand(0)));
  }

  Value *replacementFor(CallInst &call, const Function &callee) {
    if (const std::optional<std::string> message = ir::trapMessageAt(call)) {
      for (unsigned index = 0; index < call.arg_size() && 2 * index < std::size(status.values); ++index)
        builder.CreateAlignedStore(call.getArgOperand(index),
                                   addressOf(&status.values[size_t{2} * index], builder.getPtrTy()), Align(4));
      return trap(call, *message);
    }
    if (const std::optional<ir::Unsupported> error = ir::unsupportedAt(call))
      return trap(call, ir::escapeTrapMessage(error->reason));
    if (ir::isMarker(callee)) return nullptr;
    switch (ir::operationOf(callee).value_or(Op::Call)) {
    case Op::GlobalId: return readId(ids.global, call);
    case Op::LocalId: return readId(ids.local, call);
    case Op::GroupId: return readId(ids.group, call);
    case Op::GroupCount: return readId(ids.groupCount, call);
    case Op::Barrier: callHost(barrier); return nullptr;
    case Op::Fence: return nullptr;
    case Op::InverseSqrt:
      return builder.CreateFDiv(ConstantFP::get(call.getType(), 1),
                                builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call.getArgOperand(0)));
    default: return trap(call, ir::escapeTrapMessage(concat('\'', ir::displayName(callee), "' cannot be run there")));
    }
  }

  IRBuilder<> builder;
  std::vector<TrapSite> &traps;
};

/// Names are dropped, since the code generator's calls of `memcpy` or `sinf` must reach the system's.
void makeNative(Function &function, bool isEntry) {
  function.setCallingConv(CallingConv::C);
  for (const StringRef key : {"target-cpu", "target-features"}) function.removeFnAttr(key);
  if (function.isDeclaration() && !Connector::isForeign(function)) return;
  if (function.isDeclaration())
    IRBuilder<>(BasicBlock::Create(function.getContext(), "", &function)).CreateUnreachable();
  function.setName("");
  function.setVisibility(GlobalValue::DefaultVisibility);
  function.setLinkage(isEntry ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
}

/// No other variable starts where this one ends, even if it is empty, as those are that stand for functions.
void defineWithGap(GlobalVariable &variable) {
  Constant *gap = ConstantInt::get(Type::getInt8Ty(variable.getContext()), 0);
  Type *type = variable.getValueType();
  if (!type->isSized()) return variable.replaceInitializer(gap);
  variable.replaceInitializer(ConstantStruct::getAnon(
      {variable.isDeclaration() ? Constant::getNullValue(type) : variable.getInitializer(), gap}));
}

} // namespace

std::vector<PrivateVariable> connect(Module &module, const std::map<ir::Resource, std::span<uint8_t>> &memory,
                                     std::vector<TrapSite> &traps) {
  Function &entry = ir::entryOf(module);
  Connector connector(module, traps);
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module)) connector.connect(*instruction);
  StripDebugInfo(module);
  removeFromUsedLists(module, [](Constant *) { return true; });
  for (Function &function : module) makeNative(function, &function == &entry);

  std::vector<GlobalVariable *> own;
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (const std::optional<ir::Resource> resource = ir::resourceOf(variable)) {
      variable.replaceAllUsesWith(addressOf(memory.at(*resource).data(), variable.getType()));
      variable.eraseFromParent();
      continue;
    }
    if (ir::memoryOf(variable) == ir::Memory::Private) own.push_back(&variable);
    defineWithGap(variable);
    variable.setName("");
    variable.setSection("");
    variable.setThreadLocal(false);
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
  entry.setName(kernelSymbol);
  std::vector<PrivateVariable> variables;
  for (GlobalVariable *variable : own) {
    variable->setName(concat("private.", variables.size()));
    variable->setLinkage(GlobalValue::ExternalLinkage);
    variables.push_back({variable->getName().str(), module.getDataLayout().getTypeAllocSize(variable->getValueType())});
  }
  return variables;
}

} // namespace unpoint::cpu
