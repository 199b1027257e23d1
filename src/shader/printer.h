#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// The module as `.sir` text, which `parse` reads back. See docs/shader-ir.md. It also prints an unsound module.
std::string print(const Module &module);

/// One instruction, as it stands in that text, without its blocks.
std::string print(const Module &module, FunctionId function, ValueId instruction);

} // namespace unpoint::shader
