#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Moves constant tables and initializers out of the shader and into one internal buffer, largest first, until little
/// is left: a driver may turn each element into a store, and take minutes over them. A private array then starts by
/// copying its part, or clearing itself, in a loop. Needs lowered pointers.
PassFunction moveLargeData;

} // namespace unpoint::lower
