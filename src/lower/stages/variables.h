// The inputs and outputs of a vertex or fragment stage. These passes leave a kernel alone.
#pragma once

#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// Needs the entry point as front.h describes it. Splits matrices and arrays, and checks the interface. Guarantees that
/// the entry point takes only its arguments, reads each input at its start and sets each output before it returns.
PassFunction bindStageVariables;

/// Drops the built-ins and varyings that nothing reads, and a point size that the target lacks. Guarantees that only
/// the entry point's own function has `input` and `output` operations, wherever other passes have moved them.
PassFunction settleStageVariables;

/// Adds the input to a fragment stage that lacks it.
llvm::Value *readSampleMask(llvm::IRBuilderBase &builder, Layout &layout);

/// Sets every output to zeros.
void clearOutputs(llvm::IRBuilderBase &builder, const Layout &layout);

} // namespace unpoint::lower
