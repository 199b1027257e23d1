#pragma once

#include "lower/autodiff/bit_moves.h"
#include "lower/autodiff/kernel.h"

namespace unpoint::lower::autodiff {

/// Infers which bits of integers, and which bytes of memory, hold floats.
///
/// A float is known where an instruction or a buffer's declared type says so. That spreads both ways along every move,
/// load and store. An index that is not known makes it spread too far, never too little.
class Lanes {
public:
  explicit Lanes(const Kernel &kernel);

  /// Those of an instruction's result, or of what a store or an atomic update writes. A float is its own one lane.
  llvm::ArrayRef<Lane> of(const llvm::Value &value) const;
  /// Whether two of them overlap.
  bool isAmbiguous(const llvm::Value &value) const;
  /// Whether it may touch part of a float, or change one as an integer.
  bool cutsFloat(const Touch &touch) const;
  /// Whether nothing but floats can lie where it points.
  bool reachesOnlyFloats(const Touch &touch) const;
  bool holdsFloats(const Region &region) const { return !contents[region.number].floats.empty(); }

private:
  struct Floats {
    Offset offset;
    llvm::Type *type;
  };
  struct Contents {
    std::vector<Floats> floats;
    std::set<std::tuple<int64_t, int64_t, llvm::Type::TypeID>> known;
    bool isDeclared = false;
    bool hasOnlyFloats = false;
  };

  void declare(const Region &region);
  void findOnlyFloats(const Region &region);
  void add(const llvm::Value &value, Lane lane);
  void add(const Region &region, const Floats &floats);
  void spreadThrough(llvm::Instruction &instruction);
  void learnFromMemory(const Touch &touch);
  void teachMemory(const Touch &touch);

  const Kernel &kernel;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Lane, 1>> lanes;
  std::vector<Contents> contents;
  bool hasChanged = false;
};

} // namespace unpoint::lower::autodiff
