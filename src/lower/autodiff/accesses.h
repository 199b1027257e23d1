#pragma once

#include "lower/analysis/points_to.h"
#include "lower/autodiff/order.h"
#include "lower/context.h"

namespace unpoint::lower::autodiff {

/// A load, a store, an atomic update, or a call that may write through a pointer.
struct Touch {
  llvm::Instruction *at;
  llvm::Value *pointer;
  llvm::Type *type;    ///< none for a call
  llvm::Value *stored; ///< none for a load or a call
  int64_t size;
  llvm::Align alignment;
  Offset offset;
  llvm::SmallVector<const Region *, 2> regions;
  bool movesOn = false; ///< it is in a loop, and no iteration comes back to the bytes of another

  bool reads() const { return !llvm::isa<llvm::StoreInst, llvm::CallInst>(at); }
  bool writes() const { return !llvm::isa<llvm::LoadInst>(at); }
  bool reaches(ir::Memory memory) const {
    return llvm::any_of(regions, [&](const Region *region) { return region->memory == memory; });
  }
  bool reachesOnly(ir::Memory memory) const {
    return llvm::all_of(regions, [&](const Region *region) { return region->memory == memory; });
  }
  /// Whether it starts at a multiple of its size.
  bool isAligned() const { return std::max(alignment, offset.alignment()).value() % size == 0; }
  bool overlaps(const Touch &other) const { return offset.overlaps(size, other.offset, other.size); }
};

/// What a derivative says of a buffer or a stand-in.
struct Role {
  const Argument *argument = nullptr;
  llvm::GlobalVariable *shadow = nullptr; ///< none unless it is named
  bool isOutput = false;
  bool isInput = false;
};

/// A kernel's accesses of memory, and which of them may see which.
class Accesses {
public:
  Accesses(llvm::Module &module, const Order &order, Context &context, uint32_t derivative);

  llvm::ArrayRef<Touch> all() const { return touches; }
  const Touch *at(const llvm::Value &instruction) const;
  llvm::ArrayRef<Region> regions() const { return pointsTo.regions.all(); }
  const Role &roleOf(const Region &region) const { return uses[region.number].role; }
  llvm::ArrayRef<const Touch *> readersOf(const Region &region) const { return uses[region.number].readers; }
  llvm::ArrayRef<const Touch *> writersOf(const Region &region) const { return uses[region.number].writers; }

  /// Whether the host binds it, and so also its shadow if it has one.
  bool isBound(const Region &region) const { return roleOf(region).argument != nullptr; }

  /// Asks `movesOnEachIteration` about the accesses of buffers for which the answer matters.
  void findMoving(const llvm::LoopInfo &loops, llvm::function_ref<bool(const Touch &)> movesOnEachIteration);
  /// Whether `later` may touch what `earlier` did, should both reach one region.
  bool comesBackTo(const Touch &later, const Touch &earlier) const;

private:
  struct Uses {
    Role role;
    std::vector<const Touch *> readers, writers;
  };

  void assignRoles(const Context &context, uint32_t derivative);
  void add(Touch touch);

  const Order &order;
  const PointsTo &pointsTo;
  std::vector<Touch> touches;
  std::vector<Uses> uses;
  llvm::DenseMap<const llvm::Value *, size_t> indices;
};

} // namespace unpoint::lower::autodiff
