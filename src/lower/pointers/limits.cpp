#include "lower/pointers/limits.h"

#include "ir/reachable.h"
#include "ir/source.h"
#include "lower/pointers/points_to.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

struct Limit {
  ir::Memory memory;
  std::string_view name;
  uint64_t mebibytes;
};

constexpr Limit limits[] = {{ir::Memory::Private, "private", 4},
                            {ir::Memory::Workgroup, "workgroup", 1},
                            {ir::Memory::Constant, "constant", 128}};

SourcePosition firstUseOf(const Value &object, const Context &context) {
  for (const User *user : object.users())
    if (const auto *instruction = dyn_cast<Instruction>(user); instruction && instruction->getDebugLoc())
      return ir::userPositionOf(*instruction);
  return context.entry.position;
}

void check(const Limit &limit, const Regions &regions, Context &context) {
  uint64_t total = 0;
  const Region *largest = nullptr;
  for (const Region &region : regions.all()) {
    if (region.memory != limit.memory) continue;
    total = SaturatingAdd(total, region.size);
    if (!largest || region.size > largest->size) largest = &region;
  }
  if (total <= limit.mebibytes << 20) return;
  const auto *global = dyn_cast<GlobalValue>(largest->object);
  context.diagnostics.error(firstUseOf(*largest->object, context),
                            concat("'", context.entry.name, "' needs ", total, " bytes of ", limit.name,
                                   " memory, and the limit is ", limit.mebibytes, " MiB; the largest variable is '",
                                   global ? ir::displayName(*global) : largest->object->getName().str(),
                                   "'; keep large data in a buffer"));
}

} // namespace

bool checkMemoryLimits(Module &module, Context &context) {
  const Regions regions(module);
  for (const Limit &limit : limits) check(limit, regions, context);
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    if (access && access->type->isPointerTy() && module.getDataLayout().getTypeSizeInBits(access->type) != 64)
      context.diagnostics.error(ir::userPositionOf(*instruction), "only a pointer of 64 bits can be kept in memory");
  }
  return false;
}

} // namespace unpoint::lower
