#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// A broken rule, and what breaks it: a variable, a function, or an instruction of a function.
struct Fault {
  std::string message;
  VariableId variable;
  FunctionId function;
  ValueId instruction;
};

/// The first place where the module breaks a rule of shader/module.h or core/operations.def.
std::optional<Fault> findFault(const Module &module);

/// The same as text; empty if the module is sound.
std::string verify(const Module &module);

} // namespace unpoint::shader
