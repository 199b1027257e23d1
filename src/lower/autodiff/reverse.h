#pragma once

#include "lower/autodiff/emitter.h"
#include "lower/autodiff/kernel.h"

namespace unpoint::lower::autodiff {

/// Follows the kernel with its mirror image, which runs the transposes of the steps, last first.
void addReverseSweep(const Kernel &kernel, const LinearProgram &program, Emitter &emitter);

} // namespace unpoint::lower::autodiff
