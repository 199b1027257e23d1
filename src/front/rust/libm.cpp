#include "front/rust/libm.h"

#include "core/text.h"
#include "ir/calls.h"
#include "ir/maths.h"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

/// The `sinf` of `libm::math::sinf::sinf`. Its helpers lie deeper, or have no namesakes in C.
std::string nameInLibm(const Function &function) {
  if (!function.getName().contains("4libm4math")) return {};
  const std::string path = demangle(function.getName());
  StringRef rest = path;
  return rest.consume_front("libm::math::") && rest.count("::") == 1 ? rest.split("::").second.str() : "";
}

/// Null if it is none of the maths functions.
Function *declareMaths(Module &module, const std::string &name, FunctionType *type) {
  auto *function = dyn_cast<Function>(module.getOrInsertFunction(name, type).getCallee());
  return function && function->getFunctionType() == type && ir::mathsFunctionOf(*function) ? function : nullptr;
}

/// It returns a pair, where C's takes two pointers.
void splitSineAndCosine(Function &both, StringRef suffix) {
  Type *number = both.getArg(0)->getType();
  if (both.getReturnType() != StructType::get(number, number)) return;
  FunctionType *type = FunctionType::get(number, number, false);
  Function *sine = declareMaths(*both.getParent(), concat("sin", suffix), type);
  Function *cosine = declareMaths(*both.getParent(), concat("cos", suffix), type);
  if (!sine || !cosine) return;
  for (CallInst *call : ir::callsOf(both)) {
    IRBuilder<> builder(call);
    Value *pair = PoisonValue::get(call->getType());
    pair = builder.CreateInsertValue(pair, builder.CreateCall(sine, call->getArgOperand(0)), 0);
    call->replaceAllUsesWith(builder.CreateInsertValue(pair, builder.CreateCall(cosine, call->getArgOperand(0)), 1));
    call->eraseFromParent();
  }
}

} // namespace

void replaceLibmCrate(Module &module) {
  for (Function *function : to_vector(make_pointer_range(module))) {
    const std::string name = nameInLibm(*function);
    if (name.empty()) continue;
    if (StringRef suffix = name; suffix.consume_front("sincos"))
      splitSineAndCosine(*function, suffix);
    else if (all_of(function->args(),
                    [&](const llvm::Argument &it) { return it.getType() == function->getReturnType(); }))
      if (Function *standard = declareMaths(module, name, function->getFunctionType()))
        function->replaceAllUsesWith(standard);
  }
}

} // namespace unpoint::front::rust
