#pragma once

#include "lower/autodiff/lanes.h"

#include <llvm/ADT/BitVector.h>

namespace unpoint::lower::autodiff {

/// Finds what is *varied*, so may change with the inputs, and *useful*, so may change the outputs. What is both is
/// *active*, and needs a derivative.
///
/// It follows two things. The floats in a value's lanes have derivatives. Its other bits have none, but may have been
/// computed from a float's bits: if those come back to a float, a derivative has been lost.
class Activity {
public:
  enum Part : uint8_t { Floats, Bits, StoredFloats, StoredBits };

  Activity(const Kernel &kernel, const Lanes &lanes);

  bool isVaried(const llvm::Value &value, Part part = Floats) const { return isIn(varied, value, part); }
  bool isUseful(const llvm::Value &value, Part part = Floats) const { return isIn(useful, value, part); }
  bool isActive(const llvm::Value &value, Part part = Floats) const {
    return isVaried(value, part) && isUseful(value, part);
  }

  /// Whether what the access finds in this region may be varied: it is an input, or a varied float was stored there.
  bool findsVaried(const Touch &touch, const Region &region) const;
  /// Whether it reads a derivative from this region.
  bool readsActive(const Touch &touch, const Region &region) const { return activeReads.contains({&touch, &region}); }
  /// Whether what it writes to this region may be read that way later.
  bool isReadBack(const Touch &touch, const Region &region) const;

private:
  using Node = unsigned;
  static constexpr unsigned parts = 4;

  Node nodeOf(const llvm::Instruction &instruction, Part part) const {
    return parts * kernel.order.of(instruction) + part;
  }
  bool isIn(const llvm::BitVector &set, const llvm::Value &value, Part part) const;
  void link(const llvm::Value &from, Part fromPart, const llvm::Instruction &to, Part toPart);
  void linkArithmetic(llvm::Instruction &instruction);
  void linkBits(llvm::Instruction &instruction);
  void linkStored(const Touch &touch);
  std::optional<Node> seenAs(const Touch &reader, Part stored) const;
  llvm::BitVector spread(std::vector<Node> work, bool forwards) const;

  const Kernel &kernel;
  const Lanes &lanes;
  std::vector<llvm::SmallVector<Node, 2>> successors, predecessors;
  llvm::DenseSet<const Touch *> cutting;
  llvm::BitVector varied, useful;
  llvm::DenseSet<std::pair<const Touch *, const Region *>> activeReads;
};

} // namespace unpoint::lower::autodiff
