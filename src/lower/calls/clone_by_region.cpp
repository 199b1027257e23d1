#include "lower/calls/clone_by_region.h"

#include "ir/memory.h"
#include "ir/reachable.h"
#include "lower/growth/inlined_size.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Copies may add as many instructions as the module has, or this many if that is more.
constexpr size_t leastBudget = 10000;

class Cloner {
public:
  explicit Cloner(const Module &module) : budget(std::max<size_t>(module.getInstructionCount(), leastBudget)) {}

  /// Needs all of its callers to have been done.
  bool specialize(Function &function) {
    if (none_of(function.args(), [](const llvm::Argument &parameter) { return parameter.getType()->isPointerTy(); }))
      return false;
    const size_t size = function.getInstructionCount();
    std::map<Signature, Function *> copies;
    for (User *user : to_vector(function.users())) {
      auto &call = cast<CallInst>(*user);
      const Signature signature =
          map_to_vector(call.args(), [&](const Value *argument) { return originsOf(*argument); });
      const auto [copy, isNew] = copies.try_emplace(signature, &function);
      if (isNew && copies.size() > 1 && size <= budget) {
        ValueToValueMapTy unused;
        copy->second = CloneFunction(&function, unused);
        copy->second->setName(function.getName() + ".copy"); // a bare number after the name would defeat demangling
        budget -= size;
      }
      call.setCalledFunction(copy->second);
      for (const auto [parameter, origins] : zip(copy->second->args(), signature))
        received[&parameter].insert(origins.begin(), origins.end());
    }
    return copies.size() > 1;
  }

private:
  /// Regions by a number of this pass's own. Constants are not told apart, since they can share an array at no cost.
  enum : uint8_t { unknown, anyConstant };
  using Origins = std::set<unsigned>;
  using Signature = SmallVector<Origins>;

  Origins originsOf(const Value &value) {
    if (!value.getType()->isPointerTy()) return {};
    SmallVector<const Value *> objects;
    getUnderlyingObjects(&value, objects, nullptr, 0);
    Origins origins;
    for (const Value *object : objects) {
      if (const auto *parameter = dyn_cast<llvm::Argument>(object))
        origins.insert(received[parameter].begin(), received[parameter].end());
      else if (ir::memoryOf(*object) == ir::Memory::Constant)
        origins.insert(anyConstant);
      else if (isa<GlobalVariable, AllocaInst>(object))
        origins.insert(numbers.try_emplace(object, anyConstant + 1 + numbers.size()).first->second);
      else if (!isa<ConstantData>(object))
        origins.insert(unknown);
    }
    return origins;
  }

  size_t budget;
  DenseMap<const Value *, unsigned> numbers;
  DenseMap<const llvm::Argument *, Origins> received;
};

} // namespace

bool cloneByRegion(Module &module, Context &context) {
  // Copies cost nothing where the driver inlines every call anyway, but their full size where calls will be shared.
  if (!context.options.optimize || isTooLargeInlined(module)) return false;
  Cloner cloner(module);
  bool changed = false;
  const std::vector<Function *> functions = ir::calleesFirst(module);
  for (Function *function : reverse(functions)) changed |= cloner.specialize(*function);
  return changed;
}

} // namespace unpoint::lower
