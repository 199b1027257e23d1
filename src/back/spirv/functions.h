#pragma once

#include "back/spirv/operations.h"

namespace unpoint::back::spirv {

/// Writes a function as structured control flow, after those that it calls, and records its id in the context.
void writeFunction(EntryContext &context, shader::FunctionId id);

} // namespace unpoint::back::spirv
