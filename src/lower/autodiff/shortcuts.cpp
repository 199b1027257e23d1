#include "lower/autodiff/shortcuts.h"

#include "ir/derivative_marks.h"
#include "ir/source.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

void smooth(Function &lerp) {
  IRBuilder<> builder(&lerp.front(), lerp.front().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::Argument &parameter : lerp.args()) {
    Value *stopped = ir::stopGradient(builder, &parameter);
    parameter.replaceUsesWithIf(stopped, [&](const Use &use) { return use.getUser() != stopped; });
  }
  Value *from = lerp.getArg(0), *to = lerp.getArg(1), *share = lerp.getArg(2);
  Value *line = builder.CreateFAdd(from, builder.CreateFMul(share, builder.CreateFSub(to, from)));
  for (BasicBlock &block : lerp) {
    auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
    if (!exit) continue;
    builder.SetInsertPoint(exit);
    exit->setOperand(0, ir::addDerivativeOf(builder, exit->getReturnValue(), line));
  }
}

/// An operator compares because the user does. `__complex_sqrt` and its kin only call ours, which have no lines.
bool isInMathsFunction(const DILocation &location) {
  const StringRef file = location.getFilename(), function = location.getScope()->getSubprogram()->getName();
  return ir::isLibraryFile(file) && (file.contains("/tr1/") || file.ends_with("/complex")) &&
         !function.starts_with("operator") && !function.starts_with("__complex_");
}

} // namespace

bool smoothInterpolations(Module &module, Context &context) {
  if (context.specialization.derivatives.empty()) return false;
  bool changed = false;
  for (const StringRef symbol : {"_ZSt6__lerpIfET_S0_S0_S0_", "_ZSt6__lerpIdET_S0_S0_S0_"})
    if (Function *lerp = module.getFunction(symbol); lerp && !lerp->isDeclaration()) {
      smooth(*lerp);
      changed = true;
    }
  return changed;
}

void autodiff::warnOfShortcuts(const Kernel &kernel, const Activity &activity) {
  std::set<SourcePosition> calls;
  for (const Instruction &instruction : instructions(kernel.function)) {
    const auto *test = dyn_cast<FCmpInst>(&instruction);
    if (test && test->isEquality() && test->getDebugLoc() && isInMathsFunction(*test->getDebugLoc()) &&
        any_of(test->operand_values(), [&](const Value *operand) { return activity.isActive(*operand); }))
      calls.insert(ir::userPositionOf(*test));
  }
  for (const SourcePosition &call : calls)
    kernel.context.diagnostics.warning(
        call, "the C++ library takes a shortcut here at some exact values, such as 0, 1 or the real axis, and the "
              "derivative is wrong there; write the formula out, or give the function a derivative of its own");
}

} // namespace unpoint::lower
