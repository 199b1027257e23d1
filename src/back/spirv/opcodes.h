#pragma once

#include "core/operations.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

namespace unpoint::back::spirv {

/// The core instruction that does the operation, if one does.
std::optional<spv::Op> opcodeOf(Op op);

/// The instruction of GLSL.std.450 that does the operation, if one does.
std::optional<GLSLstd450> extendedOpcodeOf(Op op);

} // namespace unpoint::back::spirv
