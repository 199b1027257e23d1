#pragma once

#include "abi/cuda_image.h"

#include <llvm/IR/Module.h>

namespace unpoint::front::cuda {

/// Fills in the code of an image whose `kind` is set, from a module that `adoptDeviceCode` has seen. Every device
/// variable becomes the runtime's to allocate.
void fillImage(CudaImage &image, llvm::Module &module);

/// The kernels that mention something which is unsupported or undefined. Only compiling them shows whether they need
/// it.
std::vector<std::string> doubtfulKernels(const CudaImage &image, const llvm::Module &module);

} // namespace unpoint::front::cuda
