#include "lower/autodiff/bit_sources.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace unpoint::lower::autodiff {

bool comesFromLoad(Value &value, const Accesses &accesses, function_ref<bool(const BitMove &)> follows,
                   function_ref<bool(const Touch &)> isWanted) {
  SetVector<Value *> sources;
  sources.insert(&value);
  for (size_t next = 0; next < sources.size(); ++next) {
    auto *source = dyn_cast_if_present<Instruction>(sources[next]);
    if (!source || !source->getType()->isIntegerTy()) continue;
    for (const BitMove &move : bitMovesOf(*source))
      if (follows(move)) sources.insert(move.operand);
    const Touch *load = accesses.at(*source);
    if (!load) continue;
    if (isWanted(*load)) return true;
    for (const Region *region : load->regions)
      for (const Touch *writer : accesses.writersOf(*region))
        if (writer->overlaps(*load)) sources.insert(writer->stored);
  }
  return false;
}

} // namespace unpoint::lower::autodiff
