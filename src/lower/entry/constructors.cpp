#include "lower/entry/constructors.h"

#include "ir/locals.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/source.h"
#include "ir/unwinding.h"
#include "lower/optimize.h"
#include "lower/prints/reports.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Clang gives each file one constructor that only calls an initializer for each variable. Those are judged one by one.
void addSteps(Function &constructor, SmallVectorImpl<Function *> &steps) {
  const auto isPlainCall = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && call->getCalledFunction() && call->arg_empty();
  };
  if (constructor.size() != 1 || !all_of(drop_end(constructor.front()), isPlainCall))
    return steps.push_back(&constructor);
  for (Instruction &call : drop_end(constructor.front())) steps.push_back(cast<CallInst>(call).getCalledFunction());
}

SmallVector<Function *> stepsInOrder(const GlobalVariable &list) {
  std::multimap<int64_t, Function *> byPriority;
  for (const Value *row : list.getInitializer()->operand_values()) {
    const auto *fields = cast<Constant>(row);
    if (auto *constructor = dyn_cast<Function>(fields->getAggregateElement(1)))
      byPriority.emplace(cast<ConstantInt>(fields->getAggregateElement(0U))->getSExtValue(), constructor);
  }
  SmallVector<Function *> steps;
  for (const auto &[priority, constructor] : byPriority) addSteps(*constructor, steps);
  return steps;
}

void dropUnseen(SmallVectorImpl<Function *> &steps, const Function &entry, Diagnostics &diagnostics) {
  ir::GlobalSet seen;
  ir::addReachable(entry, seen);
  std::vector<ir::GlobalSet> reach(steps.size());
  for (const auto [step, globals] : zip_equal(steps, reach)) ir::addReachable(*step, globals);
  // What one step leaves in `errno` may matter to the next, though not to the kernel.
  seen.remove_if([](const GlobalValue *global) { return ir::isErrno(*global); });
  const auto isSeenVariable = [&](const GlobalValue *global) {
    return isa<GlobalVariable>(global) && !cast<GlobalVariable>(global)->isConstant() && seen.contains(global) &&
           (ir::isErrno(*global) || !ir::carriesErrors(*global));
  };
  for (size_t before = 0; std::exchange(before, seen.size()) != seen.size();)
    for (const ir::GlobalSet &globals : reverse(reach))
      if (any_of(globals, isSeenVariable)) seen.insert_range(globals);
  std::set<SourcePosition> reports;
  for (const auto [step, globals] : zip_equal(steps, reach))
    if (const std::optional<SourcePosition> report = seen.contains(step) ? std::nullopt : findReport(globals))
      reports.insert(*report);
  for (const SourcePosition &report : reports)
    diagnostics.warning(
        report,
        "an initializer or a destructor that may come here is left out, since it sets nothing that the kernel uses");
  erase_if(steps, [&](const Function *step) { return !seen.contains(step); });
}

/// The kernel may call the same function, and then it is no constructor.
Function *wrap(Function &step, const Function &entry) {
  LLVMContext &llvm = step.getContext();
  Function *wrapper = Function::Create(FunctionType::get(Type::getVoidTy(llvm), false), GlobalValue::InternalLinkage,
                                       "construct", step.getParent());
  wrapper->addFnAttr(constructorMark);
  IRBuilder<> builder(BasicBlock::Create(llvm, "", wrapper));
  if (const DISubprogram *source = entry.getSubprogram() ? entry.getSubprogram() : step.getSubprogram()) {
    DIBuilder notes(*step.getParent(), false, source->getUnit());
    DISubprogram *own =
        notes.createFunction(source->getFile(), "static initialization", "", source->getFile(), source->getLine(),
                             source->getType(), source->getLine(), DINode::FlagZero, DISubprogram::SPFlagDefinition);
    notes.finalizeSubprogram(own);
    wrapper->setSubprogram(own);
    builder.SetCurrentDebugLocation(DILocation::get(llvm, own->getLine(), 0, own));
  }
  if (!step.isDeclaration() && !step.arg_empty()) promoteLocals(step);
  SmallVector<Value *> arguments;
  for (const llvm::Argument &parameter : step.args()) {
    if (!parameter.use_empty())
      ir::markUnsupported(builder, {"a kernel has no arguments or environment to give this constructor"});
    arguments.push_back(Constant::getNullValue(parameter.getType()));
  }
  builder.CreateCall(&step, arguments);
  builder.CreateRetVoid();
  return wrapper;
}

bool callAtStart(Module &module, bool marks, Diagnostics &diagnostics) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list) return false;
  Function &entry = ir::entryOf(module);
  SmallVector<Function *> steps = stepsInOrder(*list);
  list->eraseFromParent();
  for (const Function &function : module) function.removeDeadConstantUsers();
  dropUnseen(steps, entry, diagnostics);

  ir::gatherFixedAllocas(entry);
  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *source = entry.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(module.getContext(), source->getLine(), 0, source));
  for (Function *step : steps) builder.CreateCall(marks ? wrap(*step, entry) : step);
  return true;
}

} // namespace

bool callConstructors(Module &module, Context &context) { return callAtStart(module, true, context.diagnostics); }
bool callLibraryConstructors(Module &module, Context &context) {
  return callAtStart(module, false, context.diagnostics);
}

} // namespace unpoint::lower
