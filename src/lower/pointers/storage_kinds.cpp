#include "lower/pointers/storage_kinds.h"

#include "lower/analysis/spilled_shared.h"
#include "lower/folding_builder.h"
#include "lower/pointers/merge_regions.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral querySymbol = "unpoint_storage_kind";

void expand(CallInst &call, ArrayRef<const Region *> regions, const Context &context) {
  FoldingBuilder builder(&call);
  const auto kindOf = [&](const Region &region) {
    if (isa<AllocaInst>(region.object)) return StorageKind::Automatic;
    return holdsWorkgroupVariables(region, context.signature, context.specialization) ? StorageKind::Workgroup
                                                                                      : StorageKind::Static;
  };
  const auto number = [&](StorageKind kind) { return builder.getInt32(static_cast<uint32_t>(kind)); };
  // A local of another function cannot be named here, so it is what remains when no other region matches.
  const auto isLocal = [&](const Region *region) { return kindOf(*region) == StorageKind::Automatic; };
  const StorageKind otherwise =
      regions.empty() || any_of(regions, isLocal) ? StorageKind::Automatic : kindOf(*regions.front());

  Value *kind = number(otherwise);
  const bool isMixed = any_of(regions, [&](const Region *region) { return kindOf(*region) != otherwise; });
  for (const Region *region : regions) {
    if (isMixed) keepEndDistinct(*region->object);
    if (kindOf(*region) == otherwise) continue;
    Value *address = builder.CreatePtrToInt(call.getArgOperand(0), builder.getInt64Ty());
    Value *offset = builder.CreateSub(address, builder.CreatePtrToInt(region->object, builder.getInt64Ty()));
    Value *size = builder.getInt64(region->memory == ir::Memory::Buffer ? INT32_MAX : region->size);
    kind = builder.CreateSelect(builder.CreateICmpULE(offset, size), number(kindOf(*region)), kind);
  }
  call.replaceAllUsesWith(kind);
  call.eraseFromParent();
}

} // namespace

bool isStorageKindQuery(const Function &function) {
  return function.getName() == querySymbol && function.isDeclaration() && function.getReturnType()->isIntegerTy(32) &&
         function.arg_size() == 1 && function.getArg(0)->getType()->isPointerTy();
}

bool expandStorageKinds(Module &module, Context &context) {
  Function *query = module.getFunction(querySymbol);
  if (!query || query->use_empty() || !isStorageKindQuery(*query)) return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  std::vector<std::pair<CallInst *, SmallVector<const Region *, 4>>> calls;
  for (User *user : query->users())
    if (auto *call = dyn_cast<CallInst>(user)) calls.emplace_back(call, pointsTo.regionsOf(*call->getArgOperand(0)));
  for (const auto &[call, regions] : calls) expand(*call, regions, context);
  return true;
}

} // namespace unpoint::lower
