#pragma once

#include "core/diagnostics.h"
#include "core/target.h"
#include "unpoint/interface.h"

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// What a pass knows besides the module. A module holds one entry point: its only function that is not internal.
struct Context {
  const Options &options;
  FeatureSet features; ///< those that may be used
  EntryPoint &entry;   ///< filled in as passes decide things
  Diagnostics &diagnostics;

  bool hasReverseMode() const {
    return llvm::is_contained(llvm::map_range(options.derivatives, std::mem_fn(&Derivative::mode)),
                              Derivative::Mode::Reverse);
  }
};

/// Every pass has this form, and returns whether it changed anything. pipeline.cpp lists them.
using PassFunction = bool(llvm::Module &module, Context &context);

} // namespace unpoint::lower
