#pragma once

#include "lower/autodiff/lanes.h"
#include "lower/autodiff/shadows.h"

namespace unpoint::lower::autodiff {

/// Where bits that are used as an integer may be a float's, forward mode checks that their derivative is zero. Reverse
/// mode has no such derivative at hand, so it runs a *probe*: forward mode with every seed and every slope set to one,
/// which gives zero just where nothing has come from an input.
///
/// Moves the checks that are marked for it from `program` into the probe, and adds that to the kernel. Its shadows,
/// which it needs only for memory that holds more than floats, come from `own`. Does nothing if there is no such check.
void addProbe(const Kernel &kernel, const Lanes &lanes, LinearProgram &program, Shadows &own, Emitter &emitter);

} // namespace unpoint::lower::autodiff
