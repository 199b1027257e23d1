#include "lower/pointers/limits.h"

#include "core/limits.h"
#include "ir/reachable.h"
#include "ir/source.h"
#include "lower/analysis/points_to.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr std::pair<ir::Memory, const Limit &> memoryLimits[] = {{ir::Memory::Private, limit::privateMemory},
                                                                 {ir::Memory::Workgroup, limit::workgroupMemory},
                                                                 {ir::Memory::Statics, limit::sharedStatics},
                                                                 {ir::Memory::Constant, limit::constantMemory}};

void check(ir::Memory memory, const Limit &limit, const Regions &regions, Context &context) {
  uint64_t total = 0;
  const Region *largest = nullptr;
  for (const Region &region : regions.all()) {
    if (region.memory != memory) continue;
    total = SaturatingAdd(total, region.size);
    if (!largest || region.size > largest->size) largest = &region;
  }
  if (total <= limit.most) return;
  const auto *global = dyn_cast<GlobalValue>(largest->object);
  context.diagnostics.error(ir::firstUseOf(*largest->object).value_or(context.signature.position),
                            limit.exceededBy(concat("'", context.signature.name, "', which needs ", total, " bytes,")));
  context.diagnostics.note({}, concat("the largest variable is '",
                                      global ? ir::displayName(*global) : largest->object->getName().str(), "'"));
}

} // namespace

bool checkMemoryLimits(Module &module, Context &context) {
  const Regions regions(module);
  if (regions.all().size() > limit::regions.most)
    context.diagnostics.error(context.signature.position,
                              limit::regions.exceededBy(concat("'", context.signature.name, "'")));
  for (const auto &[memory, limit] : memoryLimits) check(memory, limit, regions, context);
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    const std::optional<MemoryAccess> access = accessAt(*instruction);
    if (access && access->type->isPointerTy() && module.getDataLayout().getTypeSizeInBits(access->type) != 64)
      context.diagnostics.error(ir::userPositionOf(*instruction), "only a pointer of 64 bits can be kept in memory");
  }
  return false;
}

} // namespace unpoint::lower
