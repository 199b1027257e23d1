#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Rust, and C's `while (1)`, let a loop run for ever and do nothing. A target that is C++ may assume that it ends.
/// Needs the source's `mustprogress` marks. Guarantees, on such a target, the operation `progress` in each loop that
/// may be endless in a well-defined program.
PassFunction markProgress;

} // namespace unpoint::lower
