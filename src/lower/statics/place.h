#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Decides whose each static is. The dispatch shares one that the kernel writes, if it is marked so, or if it is
/// unmarked and has an atomic or volatile access. Any other is private, and an unmarked one is refused if one
/// invocation's write may be ordered before another's read. Needs direct calls, and what `holdStatics` leaves.
/// Guarantees that shared ones are `Memory::Statics`, and that each initializer acts as if it ran once.
PassFunction placeStatics;

} // namespace unpoint::lower
