#include "lower/autodiff/spread.h"

#include "ir/operations.h"

using namespace llvm;

namespace unpoint::lower::autodiff {

Spreads::Spreads(const Kernel &kernel) : kernel(kernel) {
  std::vector<const Instruction *> work;
  for (const Instruction *instruction : kernel.order.instructions()) {
    spreads[instruction] = ownSpread(*instruction);
    work.push_back(instruction);
  }
  while (!work.empty()) {
    const Instruction *value = work.back();
    work.pop_back();
    for (const User *user : value->users()) {
      const auto known = spreads.find(user);
      if (known == spreads.end() || known->second >= of(*value)) continue;
      known->second = of(*value);
      work.push_back(cast<Instruction>(user));
    }
  }
}

Spread Spreads::of(const Value &value) const {
  return isa<Constant>(value) ? Spread::Dispatch : spreads.lookup_or(&value, Spread::None);
}

Spread Spreads::ownSpread(const Instruction &instruction) const {
  if (isa<PHINode>(instruction))
    return kernel.loops.isLoopHeader(instruction.getParent()) ? Spread::Turn : Spread::None;
  if (const Touch *touch = kernel.accesses.at(instruction)) {
    const auto isFixed = [&](const Region *region) { return kernel.accesses.writersOf(*region).empty(); };
    return all_of(touch->regions, isFixed) ? Spread::Dispatch : Spread::None;
  }
  if (const std::optional<Op> op = ir::operationCalledBy(instruction)) {
    if (op == Op::GroupId) return Spread::Group;
    if (op == Op::GroupCount) return Spread::Dispatch;
    if (infoOf(*op).shape == Shape::BuiltIn || infoOf(*op).effect != Effect::None) return Spread::None;
  }
  return instruction.mayReadOrWriteMemory() ? Spread::None : Spread::Dispatch;
}

} // namespace unpoint::lower::autodiff
