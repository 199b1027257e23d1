#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Tells the optimizer which functions may wait for other invocations. Guarantees that exactly those are `convergent`,
/// so that no call of them is copied into branches, and that none claims to have memory to itself.
PassFunction markBarriers;

} // namespace unpoint::lower
