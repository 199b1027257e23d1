#include "front/constructors.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace unpoint::front {
namespace {

constexpr int lastPriority = 65535;

using Constructors = SmallVector<std::pair<int, Function *>>;

/// That of the section `family` or `family.N`, as the name gives it.
std::optional<int> numberOf(StringRef section, StringRef family, int otherwise) {
  if (!section.consume_front(family) || !(section.empty() || section.consume_front("."))) return std::nullopt;
  uint16_t number = 0;
  return section.getAsInteger(10, number) ? otherwise : number;
}

void addFunctions(GlobalVariable &table, int priority, Constructors &constructors) {
  const DataLayout &layout = table.getDataLayout();
  Type *pointer = PointerType::getUnqual(table.getContext());
  const uint64_t size = layout.getTypeAllocSize(table.getValueType()), step = layout.getPointerSize();
  for (uint64_t offset = 0; offset < size && !table.getInitializer()->isNullValue(); offset += step)
    if (Constant *entry = ConstantFoldLoadFromConst(table.getInitializer(), pointer, APInt(64, offset), layout))
      if (auto *function = dyn_cast<Function>(entry->stripPointerCastsAndAliases()))
        constructors.emplace_back(priority, function);
  table.setSection("");
}

/// As a static's constructor does with its destructor.
void registerDestructors(Module &module) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global_dtors");
  if (!list || !list->hasInitializer()) return;
  IRBuilder<> builder(module.getContext());
  const FunctionCallee atExit = module.getOrInsertFunction("atexit", builder.getInt32Ty(), builder.getPtrTy());
  for (const Value *row : list->getInitializer()->operand_values()) {
    auto *destructor = dyn_cast<Function>(cast<Constant>(row)->getAggregateElement(1)->stripPointerCastsAndAliases());
    if (!destructor) continue;
    Function *step = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage,
                                      "register_destructor", module);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", step));
    builder.CreateCall(atExit, builder.CreateAddrSpaceCast(destructor, builder.getPtrTy()));
    builder.CreateRetVoid();
    appendToGlobalCtors(module, step, lastPriority);
  }
  list->eraseFromParent();
}

} // namespace

void listConstructorSections(Module &module) {
  registerDestructors(module);
  Constructors constructors, backwards;
  for (GlobalVariable &table : module.globals()) {
    if (!table.hasInitializer()) continue;
    if (table.getSection() == ".preinit_array")
      addFunctions(table, -1, constructors);
    else if (const std::optional<int> priority = numberOf(table.getSection(), ".init_array", lastPriority))
      addFunctions(table, *priority, constructors);
    else if (const std::optional<int> number = numberOf(table.getSection(), ".ctors", 0))
      addFunctions(table, lastPriority - *number, backwards);
  }
  append_range(constructors, reverse(backwards));
  if (constructors.empty()) return;

  // In an object file, the compiler's own constructors follow the variables.
  if (GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors"); list && list->hasInitializer()) {
    for (const Value *row : list->getInitializer()->operand_values()) {
      const auto *fields = cast<Constant>(row);
      if (auto *function = dyn_cast<Function>(fields->getAggregateElement(1)->stripPointerCastsAndAliases()))
        constructors.emplace_back(fields->getAggregateElement(0U)->getUniqueInteger().getSExtValue(), function);
    }
    list->eraseFromParent();
  }
  for (const auto &[priority, function] : constructors) appendToGlobalCtors(module, function, priority);
}

} // namespace unpoint::front
