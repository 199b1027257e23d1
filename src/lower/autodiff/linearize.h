#pragma once

#include "lower/autodiff/shadows.h"

namespace unpoint::lower::autodiff {

/// Writes down the derivative of each active instruction, and adds the slopes and addresses that it needs to the
/// kernel. What has no derivative gets an error marker, or a trap where only a run can tell. For that, reverse
/// mode may add the probe of probe.h, with shadows from `ofProbe`.
LinearProgram linearize(const Kernel &kernel, Shadows &shadows, Shadows &ofProbe, Emitter &emitter);

} // namespace unpoint::lower::autodiff
