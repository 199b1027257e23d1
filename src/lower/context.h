#pragma once

#include "core/diagnostics.h"
#include "core/target.h"
#include "lower/analysis/cache.h"
#include "unpoint/interface.h"

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// What a pass knows besides the module. A module holds one entry point: its only function that is not internal.
struct Context {
  const Options &options;
  TargetDescription target;
  EntryPoint &entry; ///< filled in as passes decide things
  Diagnostics &diagnostics;
  /// Lowering stopped, because the code would rely on lanes to reconverge where the device need not let them.
  bool needsReconvergence = false;
  AnalysisCache analyses{options.debug.verifyEach};
  /// Of the options' derivatives, the one that the passes of differentiation are taking.
  uint32_t derivative = 0;

  bool takesReverseDerivative() const {
    return derivative < options.derivatives.size() && options.derivatives[derivative].mode == Derivative::Mode::Reverse;
  }
  bool hasReverseMode() const {
    return llvm::is_contained(llvm::map_range(options.derivatives, std::mem_fn(&Derivative::mode)),
                              Derivative::Mode::Reverse);
  }
};

/// Every pass has this form, and returns whether it changed anything. If it says no, the next pass gets the same
/// analyses. pipeline.cpp lists them.
using PassFunction = bool(llvm::Module &module, Context &context);

} // namespace unpoint::lower
