#include "ir/operations.h"

#include "core/stages.h"
#include "core/subgroups.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace unpoint::ir {
namespace {

constexpr StringLiteral prefix = "unpoint.";

void mangle(raw_ostream &out, Type *type) {
  if (auto *lanes = dyn_cast<StructType>(type)) {
    mangle(out, lanes->getElementType(0));
    out << 'x' << lanes->getNumElements();
  } else if (type->isIntegerTy() || type->isFloatingPointTy()) {
    out << (type->isIntegerTy() ? ".i" : ".f") << type->getScalarSizeInBits();
  }
}

MemoryEffects memoryEffectsOf(Op op) {
  if (op == Op::Load) return MemoryEffects::argMemOnly(ModRefInfo::Ref);
  if (op == Op::Store || op == Op::StorePart) return MemoryEffects::argMemOnly(ModRefInfo::Mod);
  if (op == Op::Progress || op == Op::Clock) return MemoryEffects::inaccessibleMemOnly();
  // It reads which lanes are active. LLVM would move what reads nothing from before a loop to its exit.
  if (isLaneExchange(op)) return MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref);
  return infoOf(op).effect == Effect::None || derives(op) ? MemoryEffects::none() : MemoryEffects::unknown();
}

} // namespace

Function *declareOperation(Module &module, Op op, FunctionType *type) {
  SmallString<64> name;
  raw_svector_ostream out(name);
  out << prefix << infoOf(op).name;
  for (Type *part : type->subtypes()) mangle(out, part);

  auto *function = cast<Function>(module.getOrInsertFunction(name, type).getCallee());
  if (function->doesNotThrow()) return function;
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setMemoryEffects(memoryEffectsOf(op));
  if (infoOf(op).effect == Effect::None) function->addFnAttr(Attribute::Speculatable);
  if (involvesOthers(op) || derives(op)) function->setConvergent();
  return function;
}

CallInst *callOperation(IRBuilderBase &builder, Op op, Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (const Value *argument : arguments) types.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(declareOperation(module, op, FunctionType::get(result, types, false)), arguments);
}

std::optional<Op> operationOf(const Function &function) {
  StringRef name = function.getName();
  if (!function.isDeclaration() || !name.consume_front(prefix)) return std::nullopt;
  return operationNamed(name.split('.').first);
}

std::optional<Op> operationCalledBy(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  if (!call || !call->getCalledFunction()) return std::nullopt;
  return operationOf(*call->getCalledFunction());
}

} // namespace unpoint::ir
