// The verifier's rules that concern one variable or one instruction alone. Each check throws `BrokenRule`.
#pragma once

#include "shader/module.h"

namespace unpoint::shader {

struct BrokenRule {
  std::string_view message;
};

inline void require(bool holds, std::string_view message) {
  if (!holds) throw BrokenRule{message};
}

void checkType(const Module &module, TypeId id);
void checkVariable(const Module &module, const Variable &variable);
/// Needs operands that exist and have sound types, and a variable and callee that exist.
void checkOperation(const Module &module, const Function &function, const Instruction &instruction);

} // namespace unpoint::shader
