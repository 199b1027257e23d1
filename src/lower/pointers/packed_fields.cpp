#include "lower/pointers/packed_fields.h"

#include "ir/locals.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// `known` divides every offset at which a value of this type lies.
bool hasMisalignedField(Type *type, Align known, const DataLayout &layout) {
  if (type->isArrayTy())
    return hasMisalignedField(type->getArrayElementType(), commonAlignment(known, offsetOfPart(type, 1, layout)),
                              layout);
  if (!type->isStructTy()) return known < std::min(layout.getABITypeAlign(type), Align(4));
  for (const auto [index, field] : enumerate(type->subtypes()))
    if (hasMisalignedField(field, commonAlignment(known, offsetOfPart(type, index, layout)), layout)) return true;
  return false;
}

} // namespace

bool allowForPackedFields(Module &module, Context &context) {
  DenseSet<const Value *> packed;
  const Regions regions(module);
  for (const Region &region : regions.all())
    if (region.size && hasMisalignedField(ir::heldType(*region.object), Align(4), module.getDataLayout()))
      packed.insert(region.object);
  if (packed.empty()) return false;

  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    const Value *pointer = getLoadStorePointerOperand(instruction);
    if (pointer && !instruction->isAtomic() &&
        any_of(pointsTo.regionsOf(*pointer), [&](const Region *region) { return packed.contains(region->object); }))
      setLoadStoreAlignment(instruction, Align(1));
  }
  return true;
}

} // namespace unpoint::lower
