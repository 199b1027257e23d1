#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front {

/// The nvptx64 convention returns a struct of any size as one value, which later passes would take apart number by
/// number. This makes the caller pass memory for a large one, as a CPU's conventions do.
void returnLargeResultsByAddress(llvm::Module &module);

} // namespace unpoint::front
