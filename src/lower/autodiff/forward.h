#pragma once

#include "lower/autodiff/emitter.h"

namespace unpoint::lower::autodiff {

/// Runs each step right after its instruction.
void addTangents(const LinearProgram &program, Emitter &emitter);

} // namespace unpoint::lower::autodiff
