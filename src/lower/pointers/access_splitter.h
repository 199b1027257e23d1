#pragma once

#include "core/operations.h"
#include "lower/pointers/variables.h"
#include "lower/value_splitter.h"

namespace unpoint::lower {

/// Where a pointer points within its region: `index * known.stride + known.bias` bytes in.
struct Position {
  llvm::Value *index;
  Offset known;

  /// The offset divided by `unit`, rounded down. An offset that is accessed cannot have overflowed.
  llvm::Value *in(llvm::IRBuilderBase &builder, int64_t unit, bool isAccessed = false) const;
  llvm::Value *inBytes(llvm::IRBuilderBase &builder) const { return in(builder, 1); }
};

/// Carries out one access, of any size and alignment, as accesses to the units of a variable.
/// A value comes and goes as its lanes: integers or floats of one type that lie back to back.
class AccessSplitter {
public:
  AccessSplitter(llvm::IRBuilderBase &builder, const Variable &variable, Position position, const MemoryAccess &access);

  Parts load(llvm::Type *laneType, unsigned laneCount);
  /// Never disturbs a byte outside the access, whoever else is writing it.
  void store(const Parts &lanes);
  /// An atomic operation that starts at the aligned word. Needs a shared variable.
  llvm::Value *atomic(Op op, llvm::ArrayRef<llvm::Value *> operands);

private:
  void locateUnits();
  llvm::Value *unitIndex(unsigned nth);
  bool movesWholeElements() const;
  llvm::Type *elementType() const;
  llvm::Value *elementIndex(unsigned nth);
  Parts pathTo(unsigned nth);
  llvm::Type *typeAt(const Parts &path) const;
  llvm::Value *loadUnit(unsigned nth);
  Parts loadUnits();
  void storeUnit(unsigned nth, llvm::Value *bits, llvm::Value *mask);
  void storeParts(const Parts &pieces, unsigned pieceBits);
  unsigned storeElements(const Parts &units);
  llvm::Value *funnel(llvm::Intrinsic::ID direction, llvm::Value *high, llvm::Value *low);
  Parts regroup(const Parts &pieces, unsigned pieceBits, llvm::IntegerType *type, unsigned bits, unsigned count);

  llvm::IRBuilderBase &builder;
  const Variable &variable;
  Position position;
  llvm::Align alignment;
  unsigned size;
  bool isAtomic;
  llvm::IntegerType *unitBits;

  llvm::Value *firstUnit = nullptr;
  llvm::Value *shift = nullptr; ///< the bits from the start of the first unit to that of the access
  unsigned unitCount = 0;       ///< the most units that it can touch
};

} // namespace unpoint::lower
