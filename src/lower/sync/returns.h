#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Mesa nests all that follows an early return in an `else`, and lavapipe silently goes wrong past 80 levels. This
/// gives a function with many ways out a single `ret`, so that the structurer keeps them flat like any other run of
/// exits.
PassFunction mergeManyReturns;

} // namespace unpoint::lower
