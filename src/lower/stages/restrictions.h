// What only a kernel can do. These passes leave a marker at each such place in a vertex or fragment stage.
#pragma once

#include "lower/context.h"

#include <llvm/IR/Instructions.h>

namespace unpoint::lower {

/// For the grid's ids, barriers and subgroups. Must come before they are folded or linked.
PassFunction refuseKernelFunctions;

/// For workgroup memory, and for what a vertex stage writes to buffers and textures. Needs pointers lowered.
PassFunction refuseKernelAccesses;

/// Whether it is an operation that needs a writable buffer or texture. Needs pointers lowered.
bool writesResource(const llvm::CallInst &call);

/// For a message: "a vertex stage", or the stage with its target where that is to blame.
std::string stageThatCannotWrite(const Context &context);

} // namespace unpoint::lower
