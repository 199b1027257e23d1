#include "ir/markers.h"

#include "ir/reconvergence.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::ir {
namespace {

constexpr StringLiteral unsupportedPrefix = "unpoint.unsupported";
constexpr StringLiteral trapPrefix = "unpoint.trap";

// Text travels in attributes of the call, which inlining and cloning keep, and which is no memory to lower.
CallInst *callMarker(IRBuilderBase &builder, StringRef prefix, Type *result, ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(result, SmallVector<Type *>(arguments.size(), builder.getInt64Ty()), false);
  std::string name;
  raw_string_ostream out(name);
  out << prefix << '.' << arguments.size();
  if (!result->isVoidTy()) result->print(out << '.', false, true);
  CallInst *call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
  call->setDoesNotThrow();
  call->setCannotMerge();
  return call;
}

void attach(CallInst &call, StringRef key, StringRef text) {
  call.addFnAttr(Attribute::get(call.getContext(), key, text));
}

const CallInst *markerAt(const Instruction &instruction, StringRef prefix) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName().starts_with(prefix) ? call : nullptr;
}

std::string attached(const CallInst &call, StringRef key) {
  const Attribute attribute = call.getFnAttr(key);
  return attribute.isValid() ? attribute.getValueAsString().str() : "";
}

} // namespace

Value *markUnsupported(IRBuilderBase &builder, const Unsupported &error, Type *type) {
  CallInst *call = callMarker(builder, unsupportedPrefix, type ? type : builder.getVoidTy(), {});
  attach(*call, "reason", error.reason);
  attach(*call, "advice", error.advice);
  return call;
}

void replaceWithUnsupported(Instruction &instruction, const Unsupported &error) {
  IRBuilder<> builder(&instruction);
  instruction.replaceAllUsesWith(markUnsupported(builder, error, instruction.getType()));
  instruction.eraseFromParent();
}

std::optional<Unsupported> unsupportedAt(const Instruction &instruction) {
  const CallInst *call = markerAt(instruction, unsupportedPrefix);
  if (!call) return std::nullopt;
  return Unsupported{attached(*call, "reason"), attached(*call, "advice")};
}

CallInst *markTrap(IRBuilderBase &builder, StringRef message, ArrayRef<Value *> values) {
  CallInst *call = callMarker(builder, trapPrefix, builder.getVoidTy(), values);
  attach(*call, "message", message);
  call->setDoesNotReturn();
  call->addFnAttr(Attribute::Cold);
  return call;
}

void markTrapIf(IRBuilderBase &builder, Value *condition, StringRef message, ArrayRef<Value *> values) {
  const BasicBlock::iterator next = builder.GetInsertPoint();
  const DebugLoc position = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, next, true));
  builder.SetCurrentDebugLocation(position);
  markTrap(builder, message, values);
  builder.SetInsertPoint(next->getParent(), next);
  builder.SetCurrentDebugLocation(position);
}

std::optional<std::string> trapMessageAt(const Instruction &instruction) {
  const CallInst *call = markerAt(instruction, trapPrefix);
  if (!call) return std::nullopt;
  return attached(*call, "message");
}

std::string escapeTrapMessage(StringRef text) {
  std::string message;
  for (const char c : text) message.append(c == '{' ? 2 : 1, c);
  return message;
}

bool isMarker(const Function &function) {
  return function.getName().starts_with(unsupportedPrefix) || function.getName().starts_with(trapPrefix) ||
         function.getName() == reconvergenceMarker || function.getName() == yieldMarker;
}

} // namespace unpoint::ir
