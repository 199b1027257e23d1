// An atomic or `store_part` may take the words of a buffer for another type. A back end then declares the buffer a
// second time.
#pragma once

#include "shader/module.h"

#include <set>

namespace unpoint::shader {

/// That type, if the instruction is such an access.
inline std::optional<Scalar> viewOf(const Module &module, const Function &function, const Instruction &instruction) {
  if (!isAtomic(instruction.op) || instruction.op == Op::AtomicLoad) return {};
  const Scalar scalar = module[function.values[instruction.operands.back()].type].scalar;
  return scalar == Scalar::U32 ? std::nullopt : std::optional(scalar);
}

/// The views of each buffer that has any.
std::map<VariableId, std::set<Scalar>> findViews(const Module &module);

} // namespace unpoint::shader
