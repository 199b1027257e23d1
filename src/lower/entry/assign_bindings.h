#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Gives each resource its binding, in the layout. No other pass does. Those that the source leaves open are numbered
/// in the order in which they came up, and where the other stage of a pipeline has none, even if that is compiled
/// apart. Must come after every pass that adds a resource.
PassFunction assignBindings;

} // namespace unpoint::lower
