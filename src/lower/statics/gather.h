#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Lays the shared statics out in one internal buffer, whose first bytes are their initializers. Needs lowered
/// pointers, since those settle the bits of an address. Guarantees that no variable is `Memory::Statics`.
PassFunction gatherStatics;

} // namespace unpoint::lower
