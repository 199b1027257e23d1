#pragma once

#include "core/pass_log.h"
#include "lower/context.h"

namespace unpoint::lower {

/// Turns a module of one entry point, as a front end left it, into the form that the structurer takes.
/// Stops early if `context.diagnostics` fails.
void lowerEntry(llvm::Module &module, Context &context, PassLog &log);

/// Does only what a CPU cannot do for itself, and leaves what cpu/module.h takes.
void lowerForCpu(llvm::Module &module, Context &context, PassLog &log);

/// Runs one pass. Returns false if there is none of that name.
bool runPass(std::string_view name, llvm::Module &module, Context &context, PassLog &log);

} // namespace unpoint::lower
