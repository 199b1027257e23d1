#pragma once

#include "ir/accesses.h"
#include "lower/analysis/findings.h"
#include "lower/analysis/offsets.h"
#include "lower/analysis/regions.h"

#include <map>
#include <memory>

namespace unpoint::lower {

using ir::accessAt;
using ir::MemoryAccess;

/// Which regions each pointer may point into: an inclusion-based analysis of the whole module. Memory is told apart by
/// region and by `Offset`, the heap also by the site that allocates, and a value by each eight of its bytes.
///
/// It follows provenance as C's PNVI-ae model does. An instruction either *moves* bits, whatever their type, or
/// *inspects* them and computes a number. So the bits of a pointer have one of three origins:
///
/// - They were only moved since a region's address was taken, or stepped within the region. Every move is followed.
/// - The host or another launch wrote them. The pointer may reach any buffer, and any static that launches share.
/// - Some are a number. Where a region lies can influence a number, by arithmetic, a table or a branch, only after an
///   instruction has inspected its address, which *exposes* the region. The pointer may reach any exposed region.
///
/// So the analysis is sound without following what becomes of a number. Comparing pointers as pointers exposes
/// nothing, as in C, and nor does reading only the low word of an address, which says nothing of its region.
///
/// One rule keeps every input from exposing every buffer: what the host wrote counts as an address only if it is read
/// whole, moved, or put together by integer arithmetic. If no argument's type has room for one, it also stays one in
/// the heap only if it is stored there as a pointer. A pointer that breaks this is still forged, and so is tested.
class PointsTo {
public:
  /// Passes get theirs from `Context::analyses`.
  explicit PointsTo(llvm::Module &module);
  ~PointsTo();

  Finding find(const llvm::Value &pointer) const;
  /// In order of number.
  llvm::SmallVector<const Region *, 4> regionsOf(const llvm::Value &pointer) const;
  /// Those that an access through `pointer` may touch, leaving out what it cannot read or write.
  llvm::SmallVector<const Region *, 4> targetsOf(const llvm::Value &pointer, bool writes) const;
  /// Those whose addresses were moved into a pointer or an integer. A number holds none.
  llvm::SmallVector<const Region *, 4> addressesIn(const llvm::Value &value) const;
  /// Those whose addresses were moved into a buffer or a shared static.
  llvm::SmallVector<const Region *, 4> storedRegions() const;
  /// Whether a pointer or an integer may be what the host or another launch wrote.
  bool mayComeFromHost(const llvm::Value &value) const;
  /// Whether it may be a number or come from the host, and so hold any bits at all.
  bool mayBeForged(const llvm::Value &pointer) const;
  /// Whether it may be forged or have been through shared memory, and so be another invocation's.
  bool mayComeFromOthers(const llvm::Value &pointer) const;
  /// Whether it is neither forged nor null, and so points into one of its regions.
  bool isAlwaysAddress(const llvm::Value &pointer) const;

  const Regions regions;
  const Offsets offsets;

private:
  class Graph;
  std::unique_ptr<Graph> graph;
  llvm::DenseMap<const llvm::Value *, Finding> noted; ///< these are at least as exact as the graph's
};

/// Whether it loads a C++ object's pointer to its virtual table, which is always the address of a constant.
bool loadsVirtualTable(const llvm::Instruction &instruction);

/// Calls `noteFinding` for every access.
void noteFindings(llvm::Module &module, const PointsTo &pointsTo, llvm::function_ref<uint32_t(const Region &)> labelOf);

} // namespace unpoint::lower
