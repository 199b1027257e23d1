#include "lower/autodiff/uniformity.h"

#include "ir/operations.h"

using namespace llvm;

namespace unpoint::lower::autodiff {

Uniformity::Uniformity(const Kernel &kernel) : kernel(kernel) {
  std::vector<const Instruction *> work;
  for (const Instruction *instruction : kernel.order.instructions()) {
    scopes[instruction] = ownUniformity(*instruction);
    work.push_back(instruction);
  }
  while (!work.empty()) {
    const Instruction *value = work.back();
    work.pop_back();
    for (const User *user : value->users()) {
      const auto known = scopes.find(user);
      if (known == scopes.end() || known->second >= of(*value)) continue;
      known->second = of(*value);
      work.push_back(cast<Instruction>(user));
    }
  }
}

UniformIn Uniformity::of(const Value &value) const {
  return isa<Constant>(value) ? UniformIn::Dispatch : scopes.lookup_or(&value, UniformIn::None);
}

UniformIn Uniformity::ownUniformity(const Instruction &instruction) const {
  if (isa<PHINode>(instruction))
    return kernel.loops.isLoopHeader(instruction.getParent()) ? UniformIn::Iteration : UniformIn::None;
  if (const Touch *touch = kernel.accesses.at(instruction)) {
    const auto isFixed = [&](const Region *region) { return kernel.accesses.writersOf(*region).empty(); };
    return all_of(touch->regions, isFixed) ? UniformIn::Dispatch : UniformIn::None;
  }
  if (const std::optional<Op> op = ir::operationCalledBy(instruction)) {
    if (op == Op::GroupId) return UniformIn::Group;
    if (op == Op::GroupCount) return UniformIn::Dispatch;
    if (infoOf(*op).shape == Shape::BuiltIn || infoOf(*op).effect != Effect::None) return UniformIn::None;
  }
  return instruction.mayReadOrWriteMemory() ? UniformIn::None : UniformIn::Dispatch;
}

} // namespace unpoint::lower::autodiff
