#include "front/rust/layouts.h"

#include "core/text.h"
#include "front/rust/variables.h"
#include "ir/calls.h"
#include "ir/markers.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

constexpr StringLiteral alignedWithoutScalarMath[] = {"Vec4", "Quat", "Mat2", "Mat4"};

/// Under rust-gpu.
struct Layout {
  uint64_t size = 0, alignment = 1;
};

uint64_t offsetOf(const DIDerivedType *member) { return member->getOffsetInBits() / 8; }

uint64_t ownAlignmentOf(const DIType &type) {
  if (type.getTag() != dwarf::DW_TAG_array_type) return std::max(alignmentOf(type), 1U);
  return ownAlignmentOf(*cast<DICompositeType>(type).getBaseType());
}

bool isGlamVector(const DICompositeType &type) {
  return crateOf(type) == "glam" && !type.getElements().empty() && all_of(type.getElements(), [](const DINode *node) {
           const auto *member = dyn_cast<DIDerivedType>(node);
           const auto *number = member ? dyn_cast<DIBasicType>(member->getBaseType()) : nullptr;
           return number && number->getEncoding() != dwarf::DW_ATE_boolean;
         });
}

class Comparison {
public:
  explicit Comparison(GlamVectors vectors) : vectors(vectors) {}

  Layout layoutOf(const DIType &type) {
    if (const auto found = known.find(&type); found != known.end()) return found->second;
    const Layout layout = compute(type);
    return known[&type] = layout;
  }

  void compareStrides(const DIType &element) {
    if (const uint64_t stride = layoutOf(element).size; stride != sizeOf(element))
      report(concat("rust-gpu puts a `", element.getName(), "` every ", stride, " bytes, and Unpoint every ",
                    sizeOf(element), advice()));
  }

  std::string conflict; ///< the first

private:
  StringRef advice() const {
    return vectors == GlamVectors::Simd
               ? "; use glam 0.30.8 or later, whose types lie as on the CPU, or arrays and padding"
               : "; add padding";
  }

  void report(std::string text) {
    if (conflict.empty()) conflict = std::move(text);
  }

  Layout compute(const DIType &type) {
    const Layout own{sizeOf(type), ownAlignmentOf(type)};
    if (isa<DIBasicType>(type) && is_contained({"usize", "isize"}, type.getName()))
      report(concat('`', type.getName(), "` has 32 bits under rust-gpu, and 64 here; use `", type.getName().front(),
                    "32`"));
    const auto *composite = dyn_cast<DICompositeType>(&type);
    if (!composite || type.getTag() == dwarf::DW_TAG_enumeration_type) return own;
    if (type.getTag() == dwarf::DW_TAG_array_type) {
      const DIType &element = *composite->getBaseType();
      if (own.size > sizeOf(element)) compareStrides(element);
      return {own.size ? own.size / sizeOf(element) * layoutOf(element).size : 0, layoutOf(element).alignment};
    }
    if (vectors == GlamVectors::Simd && isGlamVector(*composite))
      return {PowerOf2Ceil(own.size), PowerOf2Ceil(own.size)};
    if (vectors == GlamVectors::AsOnCpuButScalarHere && crateOf(type) == "glam" &&
        is_contained(alignedWithoutScalarMath, type.getName()))
      return {own.size, 16};
    return placeMembers(*composite, own);
  }

  /// Those of a union or of an enum's variants overlap.
  Layout placeMembers(const DICompositeType &type, Layout own) {
    SmallVector<const DIDerivedType *> members;
    Layout whole;
    uint64_t ownNatural = 1;
    for (const DINode *node : type.getElements()) {
      if (const auto *member = dyn_cast<DIDerivedType>(node)) {
        members.push_back(member);
        ownNatural = std::max(ownNatural, ownAlignmentOf(*member->getBaseType()));
      } else if (const auto *variants = dyn_cast<DICompositeType>(node)) {
        whole = layoutOf(*variants);
      }
    }
    const auto extentOf = [](const DIDerivedType *it) { return std::pair(offsetOf(it), sizeOf(*it->getBaseType())); };
    sort(members, [&](const DIDerivedType *a, const DIDerivedType *b) { return extentOf(a) < extentOf(b); });

    const bool isPacked = own.alignment < ownNatural;
    const uint64_t limit = isPacked ? own.alignment : UINT32_MAX;
    uint64_t ownEnd = 0;
    for (const DIDerivedType *member : members) {
      const DIType &part = *member->getBaseType();
      const Layout layout = layoutOf(part);
      const uint64_t alignment = std::min(layout.alignment, limit);
      // Else it overlaps the one before, or follows an enum's tag.
      const bool follows = type.getTag() == dwarf::DW_TAG_structure_type &&
                           offsetOf(member) == alignTo(ownEnd, std::min(ownAlignmentOf(part), limit));
      const uint64_t offset = alignTo(follows ? whole.size : offsetOf(member), alignment);
      if (offset != offsetOf(member) && layout.size)
        report(concat("rust-gpu puts `", type.getName(), "::", member->getName(), "` at byte ", offset,
                      ", and Unpoint at ", offsetOf(member), advice()));
      whole = {std::max(whole.size, offset + layout.size), std::max(whole.alignment, alignment)};
      ownEnd = offsetOf(member) + sizeOf(part);
    }
    // It has `repr(align)`, which glam leaves out where its vectors are SIMD types.
    if (own.alignment > ownNatural && (vectors != GlamVectors::Simd || crateOf(type) != "glam"))
      whole.alignment = std::max(whole.alignment, own.alignment);
    // The rest is an enum's tag, or room for its other variants.
    if (own.size > alignTo(ownEnd, own.alignment)) whole.size = std::max(whole.size, own.size);
    return {alignTo(whole.size, whole.alignment), whole.alignment};
  }

  GlamVectors vectors;
  DenseMap<const DIType *, Layout> known;
};

/// Bytes without padding between them.
struct Run {
  uint64_t start, size;
};

/// A union or an enum counts as a whole.
std::vector<Run> runsIn(const DIType &type) {
  if (!sizeOf(type)) return {};
  std::vector<Run> runs;
  const auto add = [&](ArrayRef<Run> parts, uint64_t offset) {
    for (const Run part : parts)
      if (!runs.empty() && runs.back().start + runs.back().size == offset + part.start)
        runs.back().size += part.size;
      else
        runs.push_back({offset + part.start, part.size});
  };
  const auto *composite = dyn_cast<DICompositeType>(&type);
  if (type.getTag() == dwarf::DW_TAG_array_type) {
    const std::vector<Run> element = runsIn(*composite->getBaseType());
    for (uint64_t offset = 0; offset < sizeOf(type); offset += sizeOf(*composite->getBaseType())) add(element, offset);
  } else if (type.getTag() == dwarf::DW_TAG_structure_type &&
             all_of(composite->getElements(), IsaPred<DIDerivedType>)) {
    for (const DINode *node : composite->getElements()) {
      const auto *member = cast<DIDerivedType>(node);
      add(runsIn(*member->getBaseType()), offsetOf(member));
    }
  } else {
    runs.push_back({0, sizeOf(type)});
  }
  return runs;
}

} // namespace

std::string layoutConflictIn(const DIType &type, bool repeats, GlamVectors vectors) {
  Comparison comparison(vectors);
  comparison.layoutOf(type);
  if (repeats) comparison.compareStrides(type);
  return comparison.conflict;
}

void expandFieldCopies(Module &module, GlamVectors vectors) {
  for (Function *function : to_vector(make_pointer_range(module))) {
    const DISubprogram *source = function->getSubprogram();
    if (!source || !source->getName().starts_with("copy_fields<") || crateOf(*source) != "spirv_std") continue;
    const DIType &type = *source->getTemplateParams()[0]->getType();
    const std::string conflict = layoutConflictIn(type, false, vectors);
    for (CallInst *call : ir::callsOf(*function)) {
      if (const auto [reason, remedy] = StringRef(conflict).rsplit("; "); !reason.empty()) {
        ir::replaceWithUnsupported(*call, {reason.str(), remedy.str()});
        continue;
      }
      IRBuilder<> builder(call);
      for (const Run run : runsIn(type)) {
        const auto startIn = [&](unsigned operand) {
          return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), call->getArgOperand(operand), run.start);
        };
        Value *from = startIn(0), *to = startIn(1);
        builder.CreateMemCpy(to, Align(1), from, Align(1), run.size);
      }
      call->eraseFromParent();
    }
  }
}

} // namespace unpoint::front::rust
