#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/IR/Instruction.h>

namespace unpoint::lower::autodiff {

/// A float that lies in some of a value's bits.
struct Lane {
  unsigned bit;
  llvm::Type *type;
  bool isCertain = false; ///< else the bits may as well be an integer that lay among floats in memory

  unsigned width() const { return type->getPrimitiveSizeInBits(); }
};

inline int64_t bytesOf(const llvm::Type *type) { return type->getScalarSizeInBits() / 8; }

/// What an instruction does with the bits of one operand.
struct BitMove {
  llvm::Value *operand;
  int shift;        ///< from a bit of the operand to its place in the result
  llvm::APInt kept; ///< the operand's bits that arrive unchanged
  llvm::APInt used; ///< those that the result depends on

  /// Whether the float arrives whole, but perhaps for its sign.
  bool carries(const Lane &lane) const;
  /// Where in the operand this lane of the result comes from, if it does.
  std::optional<Lane> sourceOf(const Lane &lane) const;
  bool keepsSignOf(const Lane &lane) const { return kept[lane.bit + lane.width() - 1]; }
  /// Whether the result changes with a small change of the float, without holding it.
  bool mangles(const Lane &lane) const;
};

/// One or more for each operand whose bits the result may depend on. Arithmetic on floats, comparisons, addresses and
/// accesses of memory have none.
llvm::SmallVector<BitMove, 2> bitMovesOf(llvm::Instruction &instruction);

/// Whether this lane of a result is put together from bits, rather than moved there whole.
inline bool isMadeOfBits(const Lane &lane, llvm::ArrayRef<BitMove> moves) {
  return !moves.empty() && llvm::none_of(moves, [&](const BitMove &move) { return move.sourceOf(lane).has_value(); });
}

} // namespace unpoint::lower::autodiff
