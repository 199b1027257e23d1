#include "lower/prints/mark_prints.h"

#include "ir/calls.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Values = SmallVector<Value *>;

struct PrintFunction {
  StringLiteral symbol;
  unsigned format; ///< its position. A stream before it can only be `stdout` or `stderr`, and both go to the buffer
  bool returnsStatus = false;
};

constexpr PrintFunction printFunctions[] = {
    {"printf", 0}, {"vprintf", 0}, {"fprintf", 1}, {"unpoint_opencl_printf", 0, true}};

/// For nvptx64, Clang turns `printf` into `vprintf` with the arguments in a struct. A real `va_list` has no types.
std::optional<Values> unpackArguments(Value *packed, IRBuilder<> &builder) {
  if (isa<ConstantPointerNull>(packed)) return Values();
  const auto *local = dyn_cast<AllocaInst>(packed);
  auto *record = local ? dyn_cast<StructType>(local->getAllocatedType()) : nullptr;
  if (!record || !record->hasName() || !record->getName().starts_with("printf_args")) return std::nullopt;
  Values members;
  for (const auto [index, type] : enumerate(record->elements()))
    members.push_back(builder.CreateLoad(type, builder.CreateStructGEP(record, packed, index)));
  return members;
}

void mark(CallInst &call, const PrintFunction &function) {
  if (call.arg_size() <= function.format || !call.getArgOperand(function.format)->getType()->isPointerTy()) return;
  IRBuilder<> builder(&call);
  Values arguments(drop_begin(call.args(), function.format));
  if (function.symbol == "vprintf") {
    const std::optional<Values> unpacked = unpackArguments(arguments.back(), builder);
    if (!unpacked) return;
    arguments.pop_back();
    append_range(arguments, *unpacked);
  } else if (!call.getCalledFunction() || !call.getCalledFunction()->isDeclaration()) {
    return;
  }
  auto *type = FunctionType::get(call.getType(), map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  std::string name;
  raw_string_ostream(name) << printMarkerPrefix << *type;
  CallInst *marker = builder.CreateCall(call.getModule()->getOrInsertFunction(name, type), arguments);
  marker->setDoesNotThrow();
  marker->setCannotMerge();
  if (function.returnsStatus) marker->addFnAttr(Attribute::get(call.getContext(), returnsStatusMark));
  call.replaceAllUsesWith(marker);
  call.eraseFromParent();
}

} // namespace

void markPrints(Module &module) {
  for (const PrintFunction &function : printFunctions)
    if (Function *callee = module.getFunction(function.symbol))
      for (CallInst *call : ir::callsOf(*callee)) mark(*call, function);
}

} // namespace unpoint::lower
