#pragma once

#include "front/front.h"

namespace unpoint::front {

/// Moves the workgroup variables that the kernels reach into one more buffer argument, which has `spilledSharedBytes`
/// for each workgroup, if the specialization asks for that. Needs dynamic shared arrays to be defined.
void spillShared(llvm::Module &module, std::span<Kernel> kernels, const Specialization &specialization,
                 Diagnostics &diagnostics);

} // namespace unpoint::front
