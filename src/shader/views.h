// An atomic may take the words of a buffer for another type. A back end then declares the buffer a second time.
#pragma once

#include "shader/module.h"

#include <set>

namespace unpoint::shader {

/// That type, if the instruction is such an atomic.
inline std::optional<Scalar> viewOf(const Module &module, const Instruction &instruction) {
  if (!isAtomic(instruction.op) || !instruction.type || module[instruction.type].scalar == Scalar::U32) return {};
  return module[instruction.type].scalar;
}

/// The views of each buffer that has any.
std::map<VariableId, std::set<Scalar>> findViews(const Module &module);

} // namespace unpoint::shader
