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
  /// The bits of an access that lie in none of them.
  llvm::APInt otherBitsOf(const Touch &touch) const;
  /// Whether two of them overlap.
  bool isAmbiguous(const llvm::Value &value) const;
  /// Whether it may touch part of a float, or change one as an integer.
  bool cutsFloat(const Touch &touch) const;
  /// Whether nothing but floats can lie where it points.
  bool reachesOnlyFloats(const Touch &touch) const;
  /// The type of the float that it would lie in, if its regions hold just one type, which is wider than the access and
  /// lies at multiples of its size.
  llvm::Type *floatAround(const Touch &touch) const;
  /// Whether it loads such a piece of a float only for it to be stored, or is such a store. Its one lane is the whole
  /// float.
  bool isPiece(const Touch &touch) const { return pieces.contains(&touch); }
  /// Whether its type says where all its floats lie.
  bool isDeclared(const Region &region) const { return contents[region.number].isDeclared; }
  bool holdsOnlyFloats(const Region &region) const { return contents[region.number].hasOnlyFloats; }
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
  void teachByPiece(const Touch &from, const Touch &to);
  void findPieces(const Touch &load);

  const Kernel &kernel;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Lane, 1>> lanes;
  std::vector<Contents> contents;
  llvm::DenseSet<const Touch *> pieces;
  bool hasChanged = false;
};

} // namespace unpoint::lower::autodiff
