#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Refuses a program whose memory no GPU could hold, or whose pointers are not 64 bits wide. Changes nothing.
PassFunction checkMemoryLimits;

} // namespace unpoint::lower
