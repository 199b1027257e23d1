// A SIMD group loads and stores a matrix as one, so kernels put no barrier between that and their other accesses.
#pragma once

#include "unpoint/options.h"

#include <llvm/IR/Module.h>

namespace unpoint::front::air {

/// Needs the `air.*` calls not yet expanded. Makes the lanes synchronize between a matrix load or store and the
/// accesses around it, where at least one of the two may write.
void addMatrixBarriers(llvm::Module &module, const Options &options);

} // namespace unpoint::front::air
