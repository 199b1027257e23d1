#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Gives variable-length arrays and `alloca()` their memory from one private array, and traps when that is full.
/// Guarantees that every `alloca` has a fixed size and stands at the start of its function.
PassFunction lowerDynamicAllocas;

} // namespace unpoint::lower
