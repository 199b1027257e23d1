#include "front/rust/statics.h"

#include "ir/memory.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

/// Whether an `UnsafeCell` lies in it, as opposed to behind a pointer.
bool holdsCell(const DIType *whole) {
  SetVector<const DINode *> parts;
  parts.insert(whole);
  for (size_t next = 0; next < parts.size(); ++next) {
    if (const auto *record = dyn_cast_if_present<DICompositeType>(parts[next])) {
      if (record->getName().starts_with("UnsafeCell<")) return true;
      parts.insert(record->getBaseType());
      for (const DINode *element : record->getElements()) parts.insert(element);
    } else if (const auto *member = dyn_cast_if_present<DIDerivedType>(parts[next])) {
      if (member->getTag() == dwarf::DW_TAG_member) parts.insert(member->getBaseType());
    }
  }
  return false;
}

} // namespace

void shareStaticsWithCells(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> sources;
    variable.getDebugInfo(sources);
    if (!sources.empty() && !variable.isThreadLocal() && holdsCell(sources.front()->getVariable()->getType()))
      ir::setSharing(variable, ir::Sharing::Dispatch);
  }
}

} // namespace unpoint::front::rust
