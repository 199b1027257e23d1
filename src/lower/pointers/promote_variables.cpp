#include "lower/pointers/promote_variables.h"

#include "ir/locals.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/optimize.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

/// With only constant indices, a variable of up to this many elements is worth their registers.
constexpr uint64_t maxElements = 128;
/// An access at a run-time index costs a select for each element. Drivers index longer arrays in registers or scratch.
constexpr uint64_t maxIndexedElements = 8;
constexpr uint64_t maxSelects = 64;

uint64_t elementCount(const Type *type) { return type->isArrayTy() ? type->getArrayNumElements() : 1; }

Value *indexOf(const CallInst &access) {
  if (ir::heldType(*access.getArgOperand(0))->isArrayTy()) return access.getArgOperand(1);
  return ConstantInt::get(Type::getInt32Ty(access.getContext()), 0);
}

bool isWorthPromoting(const Value &variable, const Function &owner) {
  const uint64_t count = elementCount(ir::heldType(variable));
  uint64_t selects = 0;
  for (const User *user : variable.users()) {
    const std::optional<Op> op = ir::operationCalledBy(*user);
    if ((op != Op::Load && op != Op::Store) || cast<CallInst>(user)->getFunction() != &owner) return false;
    if (!isa<Constant>(indexOf(*cast<CallInst>(user)))) selects += count;
  }
  return selects ? count <= maxIndexedElements && selects <= maxSelects : count <= maxElements;
}

void rewrite(CallInst &access, ArrayRef<AllocaInst *> elements) {
  IRBuilder<> builder(&access);
  Value *index = indexOf(access);
  const bool isLoad = ir::operationCalledBy(access) == Op::Load;
  Value *value = isLoad ? nullptr : access.getArgOperand(access.arg_size() - 1);
  const auto load = [&](AllocaInst *element) { return builder.CreateLoad(element->getAllocatedType(), element); };
  if (const auto *fixed = dyn_cast<Constant>(index)) {
    // An index out of range is in code that cannot run.
    AllocaInst *element =
        elements[isa<ConstantInt>(fixed) ? cast<ConstantInt>(fixed)->getLimitedValue(elements.size() - 1) : 0];
    value = isLoad ? static_cast<Value *>(load(element)) : builder.CreateStore(value, element);
  } else {
    for (const auto [position, element] : enumerate(elements)) {
      Value *isThisOne = builder.CreateICmpEQ(index, builder.getInt32(position));
      if (isLoad)
        value = value ? builder.CreateSelect(isThisOne, load(element), value) : load(element);
      else
        builder.CreateStore(builder.CreateSelect(isThisOne, value, load(element)), element);
    }
  }
  if (isLoad) access.replaceAllUsesWith(value);
  access.eraseFromParent();
}

void splitIntoElements(Value &variable, Function &owner) {
  Type *type = ir::heldType(variable);
  auto *global = dyn_cast<GlobalVariable>(&variable);
  // Zero, not undefined: a narrow store keeps the rest of its word, and must not inherit its undefinedness.
  Constant *initial =
      global && !isa<UndefValue>(global->getInitializer()) ? global->getInitializer() : Constant::getNullValue(type);
  IRBuilder<> builder(&owner.getEntryBlock().front());
  SmallVector<AllocaInst *> elements;
  for (unsigned position = 0; position < elementCount(type); ++position) {
    Constant *content = type->isArrayTy() ? initial->getAggregateElement(position) : initial;
    elements.push_back(builder.CreateAlloca(content->getType(), nullptr, variable.getName()));
    builder.CreateStore(content, elements.back());
  }
  for (User *user : to_vector(variable.users())) rewrite(*cast<CallInst>(user), elements);
}

bool dropIfNeverRead(Value &variable) {
  if (!all_of(variable.users(), [](const User *user) { return ir::operationCalledBy(*user) == Op::Store; }))
    return false;
  for (User *store : to_vector(variable.users())) cast<CallInst>(store)->eraseFromParent();
  return true;
}

} // namespace

bool promoteVariables(Module &module, Context &context) {
  if (!context.options.optimize) return false;
  SetVector<Function *> changed;
  const auto consider = [&](Value &variable, Function &owner) {
    if (variable.use_empty()) return;
    if (!dropIfNeverRead(variable)) {
      if (!isWorthPromoting(variable, owner)) return;
      splitIntoElements(variable, owner);
    }
    changed.insert(&owner);
  };
  for (AllocaInst *local : ir::instructionsOf<AllocaInst>(module)) consider(*local, *local->getFunction());
  // The entry point runs once, so a global that only it uses is as good as a local.
  Function &entry = ir::entryOf(module);
  for (GlobalVariable &global : module.globals())
    if (ir::memoryOf(global) == ir::Memory::Private) consider(global, entry);
  for (Function *function : changed) promoteLocals(*function);
  return !changed.empty();
}

} // namespace unpoint::lower
