#pragma once

#include "lower/pointers/offsets.h"
#include "lower/pointers/regions.h"

#include <llvm/ADT/SparseBitVector.h>

#include <deque>
#include <map>

namespace unpoint::lower {

/// Which regions each pointer may point into: an inclusion-based analysis of the whole module.
///
/// Any value may carry a pointer or a piece of one, so integers, aggregates and the bytes of memory are all followed.
/// Memory is told apart by region and by `Offset`. A pointer made from an integer of unclear origin may point into any
/// region whose address was ever made an integer, and one that the host wrote into any buffer.
class PointsTo {
public:
  explicit PointsTo(llvm::Module &module, bool detectsOverflow = false);

  /// In order of number.
  llvm::SmallVector<const Region *, 4> regionsOf(const llvm::Value &pointer) const;
  /// Those that an access through `pointer` may touch, leaving out what it cannot read or write.
  llvm::SmallVector<const Region *, 4> targetsOf(const llvm::Value &pointer, bool writes) const;

  const Regions regions;
  const Offsets offsets;

private:
  using NodeId = uint32_t;
  using Set = llvm::SparseBitVector<>;

  /// The bytes of a region that an access may touch. By default, all.
  struct Span {
    Offset offset;
    int64_t size = 1;
    auto operator<=>(const Span &) const = default;
  };
  struct Transfer {
    NodeId value;
    Span span;
    bool writes;
  };
  /// A value, or some bytes of memory.
  struct Node {
    Set set;
    Set unsent; ///< the part of `set` that is yet to be passed on
    llvm::SmallVector<NodeId, 2> successors;
    llvm::SmallVector<Transfer, 0> transfers; ///< through this pointer
    llvm::SmallVector<const llvm::CallBase *, 0> calls;
  };
  struct Contents {
    std::map<Span, NodeId> read, written;
  };

  NodeId newNode();
  NodeId nodeOf(const llvm::Value &value);
  NodeId resultOf(const llvm::Function &function);
  NodeId cellOf(uint32_t region, Span span, bool writes);
  Set mentionedBy(const llvm::Constant &constant) const;
  Set withHostBuffers(Set set) const;

  void include(NodeId node, const Set &set);
  void connect(NodeId from, NodeId to);
  void flow(const llvm::Value &from, NodeId to);
  void addTransfer(const llvm::Value &pointer, std::optional<uint64_t> size, NodeId value, bool writes);
  void addInitializer(uint32_t region, const llvm::Constant &constant, uint64_t offset);
  void addInstruction(const llvm::Instruction &instruction);
  void addAccess(const llvm::Instruction &access);
  void addCall(const llvm::CallBase &call);
  void bindCall(const llvm::CallBase &call, const llvm::Function &callee);
  void passOn(NodeId id);
  void solve();
  /// In a set, the number after the last region's says that the bytes were stored as an integer.
  uint32_t integerMark() const { return regions.all().size() + 1; }

  const llvm::DataLayout &layout;
  std::deque<Node> nodes;
  std::deque<NodeId> work;
  std::vector<Contents> contents;
  llvm::DenseMap<const llvm::Value *, NodeId> valueNodes;
  llvm::DenseMap<const llvm::Function *, NodeId> resultNodes;
  llvm::DenseSet<std::pair<NodeId, NodeId>> edges;
  NodeId exposed = 0;        ///< the regions whose address becomes an integer
  NodeId loadedIntegers = 0; ///< those whose address is read from memory as one
  NodeId integers = 0;       ///< holds only the mark
  std::vector<NodeId> loadedPointers;
};

/// A load, a store or an atomic operation.
struct MemoryAccess {
  llvm::Value *pointer;
  llvm::Type *type;
  llvm::Align alignment;
  bool writes;
  bool isAtomic; ///< or volatile: other invocations may be using the same bytes
};
std::optional<MemoryAccess> accessAt(const llvm::Instruction &instruction);

} // namespace unpoint::lower
