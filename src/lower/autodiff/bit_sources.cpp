#include "lower/autodiff/bit_sources.h"

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

/// Those bits of the operand that these of the result may come from.
APInt sourceOf(const APInt &bits, const BitMove &move, APInt BitMove::*how) {
  const unsigned width = std::max(bits.getBitWidth(), move.kept.getBitWidth());
  const APInt inPlace = bits.zext(width).relativeLShr(move.shift).trunc(move.kept.getBitWidth());
  return move.kept.isZero() ? move.*how : inPlace & move.*how;
}

} // namespace

bool comesFromLoad(Value &value, const APInt &bits, APInt BitMove::*how, const Kernel &kernel, const Lanes &lanes,
                   function_ref<bool(const Touch &)> isWanted) {
  DenseMap<Instruction *, APInt> sources;
  SmallVector<Instruction *> pending;
  const auto add = [&](Value *source, const APInt &more) {
    if (!isa_and_present<Instruction>(source) || !source->getType()->isIntegerTy()) return;
    APInt &known = sources.try_emplace(cast<Instruction>(source), more.getBitWidth(), 0).first->second;
    if (more.isSubsetOf(known)) return;
    known |= more;
    pending.push_back(cast<Instruction>(source));
  };
  add(&value, bits);
  while (!pending.empty()) {
    Instruction *source = pending.pop_back_val();
    const APInt own = sources[source];
    for (const BitMove &move : bitMovesOf(*source)) add(move.operand, sourceOf(own, move, how));
    const Touch *load = kernel.accesses.at(*source);
    if (!load || !own.intersects(lanes.otherBitsOf(*load))) continue;
    if (isWanted(*load)) return true;
    for (const Region *region : load->regions)
      for (const Touch *writer : kernel.accesses.writersOf(*region))
        if (writer->stored && writer->overlaps(*load)) add(writer->stored, lanes.otherBitsOf(*writer));
  }
  return false;
}

} // namespace unpoint::lower::autodiff
