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

/// Adds the functions of one of LLVM's lists, and erases it.
void takeList(Module &module, StringRef name, Constructors &functions) {
  GlobalVariable *list = module.getNamedGlobal(name);
  if (!list || !list->hasInitializer()) return;
  for (const Value *row : list->getInitializer()->operand_values()) {
    const auto *fields = cast<Constant>(row);
    if (auto *function = dyn_cast<Function>(fields->getAggregateElement(1)->stripPointerCastsAndAliases()))
      functions.emplace_back(fields->getAggregateElement(0U)->getUniqueInteger().getSExtValue(), function);
  }
  list->eraseFromParent();
}

/// Makes a constructor that hands it to `atexit`, as that of a static does.
Function *registrationOf(Function &destructor) {
  Module &module = *destructor.getParent();
  IRBuilder<> builder(module.getContext());
  Function *step = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage,
                                    "register_destructor", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", step));
  builder.CreateCall(module.getOrInsertFunction("atexit", builder.getInt32Ty(), builder.getPtrTy()),
                     builder.CreateAddrSpaceCast(&destructor, builder.getPtrTy()));
  builder.CreateRetVoid();
  return step;
}

} // namespace

void listConstructorSections(Module &module) {
  Constructors constructors, backwards, destructors;
  for (GlobalVariable &table : module.globals()) {
    if (!table.hasInitializer()) continue;
    if (table.getSection() == ".preinit_array")
      addFunctions(table, -1, constructors);
    else if (const std::optional<int> priority = numberOf(table.getSection(), ".init_array", lastPriority))
      addFunctions(table, *priority, constructors);
    else if (const std::optional<int> number = numberOf(table.getSection(), ".ctors", 0))
      addFunctions(table, lastPriority - *number, backwards);
    else if (numberOf(table.getSection(), ".fini_array", 0) || numberOf(table.getSection(), ".dtors", 0))
      addFunctions(table, lastPriority, destructors);
  }
  append_range(constructors, reverse(backwards));
  takeList(module, "llvm.global_dtors", destructors);
  for (Function *destructor : make_second_range(destructors))
    constructors.emplace_back(lastPriority, registrationOf(*destructor));
  if (constructors.empty()) return;

  // In an object file, the compiler's own constructors follow the variables.
  takeList(module, "llvm.global_ctors", constructors);
  for (const auto &[priority, function] : constructors) appendToGlobalCtors(module, function, priority);
}

} // namespace unpoint::front
