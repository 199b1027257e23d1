#include "lower/statics/few_values.h"

#include "ir/memory.h"
#include "ir/reachable.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Each costs a select at every access.
constexpr size_t mostValues = 8;

/// The type that all uses load or store, if they do nothing else.
Type *soleAccessType(const GlobalVariable &variable) {
  SmallPtrSet<Type *, 2> types;
  for (const User *user : variable.users()) {
    if (getLoadStorePointerOperand(user) != &variable || count(user->operands(), &variable) > 1) return nullptr;
    types.insert(getLoadStoreType(user));
  }
  return types.size() == 1 ? *types.begin() : nullptr;
}

/// The address of a variable that each invocation or workgroup has is no constant of the dispatch.
bool isSameForAll(const Constant &constant) {
  bool isSame = !isa<UndefValue>(constant);
  ir::forEachGlobalIn(constant, [&](const GlobalValue &named) {
    isSame &= isa<Function>(named) || !is_contained({ir::Memory::Private, ir::Memory::Workgroup}, ir::memoryOf(named));
  });
  return isSame;
}

/// All that it may hold, starting with `first`. Empty unless they are a few constants.
SmallVector<Value *> constantsOf(GlobalVariable &variable, Constant *first) {
  SmallSetVector<Value *, mostValues> sources;
  sources.insert(first);
  for (User *user : variable.users())
    if (auto *store = dyn_cast<StoreInst>(user)) sources.insert(store->getValueOperand());
  SmallVector<Value *> constants;
  for (size_t next = 0; next < sources.size(); ++next) {
    Value *source = sources[next];
    if (auto *phi = dyn_cast<PHINode>(source))
      sources.insert_range(phi->incoming_values());
    else if (auto *select = dyn_cast<SelectInst>(source))
      sources.insert_range(drop_begin(select->operand_values()));
    else if (isa<Constant>(source) && isSameForAll(*cast<Constant>(source)) && constants.size() < mostValues)
      constants.push_back(source);
    else
      return {};
  }
  return constants;
}

/// The item of `to` at the place where `value` stands in `from`.
Value *translate(IRBuilderBase &builder, Value *value, ArrayRef<Value *> from, ArrayRef<Value *> to) {
  Value *result = to.front();
  for (const auto [key, item] : drop_begin(zip_equal(from, to)))
    result = builder.CreateSelect(builder.CreateICmpEQ(value, key), item, result);
  return result;
}

void storeNumbers(GlobalVariable &variable, ArrayRef<Value *> constants) {
  IRBuilder<> builder(variable.getContext());
  SmallVector<Value *> numbers;
  for (const size_t number : seq(constants.size())) numbers.push_back(builder.getInt32(number));
  variable.replaceInitializer(builder.getInt32(0));
  for (User *user : to_vector(variable.users())) {
    auto *access = cast<Instruction>(user);
    builder.SetInsertPoint(access);
    if (isa<StoreInst>(access)) {
      access->setOperand(0, translate(builder, access->getOperand(0), constants, numbers));
      continue;
    }
    Instruction *number = access->clone();
    number->dropUnknownNonDebugMetadata();
    number->mutateType(builder.getInt32Ty());
    access->replaceAllUsesWith(translate(builder, builder.Insert(number), numbers, constants));
    access->eraseFromParent();
  }
}

} // namespace

bool numberFewValues(Module &module, Context & /*context*/) {
  bool changed = false;
  for (GlobalVariable &variable : module.globals()) {
    if (ir::memoryOf(variable) != ir::Memory::Statics) continue;
    variable.removeDeadConstantUsers();
    // One that other launches may see has a use in `llvm.compiler.used`.
    Type *type = soleAccessType(variable);
    if (!type || !type->isIntOrPtrTy() || module.getDataLayout().getTypeSizeInBits(type) <= 32) continue;
    Constant *first = ConstantFoldLoadFromConst(variable.getInitializer(), type, module.getDataLayout());
    const SmallVector<Value *> constants = first ? constantsOf(variable, first) : SmallVector<Value *>();
    if (constants.empty()) continue;
    storeNumbers(variable, constants);
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
