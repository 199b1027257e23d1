#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front::cuda {

/// Replaces inline PTX with calls of guest/cuda/ptx.cpp, which is the table of instructions. One that is not there
/// leaves an error that names it.
void expandPtx(llvm::Module &module);

} // namespace unpoint::front::cuda
